import type { Inst } from '../ir/handles';
import { Entry, type Rule, type RuleArguments } from '../ir/journal';
import { wordCountAt } from '../ir/records';
import type { Snapshot } from '../ir/snapshot';
import { opName } from '../spirv/grammar';
import { Printer } from '../spirv/text/printer';
import { IndexedSnapshot } from './indexed-snapshot';
import { fitToOneLine } from './listing';
import type { CodeToken, Sentence } from './models';
import { opcodeOf, resultIdAt, type PassSteps } from './pass-steps';
import type { Stage } from './stage';

/** Names and prints every instruction that exists at any time from one stage on, over passes that renumber no id. */
export class Naming {
  readonly printer: Printer;
  /** The stage, followed by all that the passes insert. */
  private readonly all: IndexedSnapshot;
  private readonly uidById = new Map<number, number>();

  constructor(start: Stage, passes: readonly PassSteps[]) {
    const all = (this.all = new IndexedSnapshot(withInsertions(start.snapshot, passes)));
    this.printer = new Printer(all.words, { names: start.inheritedNames });
    for (let inst = 1 as Inst; inst <= all.size; inst++) {
      const id = resultIdAt(all.words, all.offset(inst));
      if (id) this.uidById.set(id, all.uid(inst));
    }
  }

  /** An instruction as it first was. */
  wordsOf(uid: number): Uint32Array | undefined {
    const inst = this.all.inst(uid);
    return inst ? this.all.wordsOf(inst) : undefined;
  }

  uidOf(id: number): number | undefined {
    return this.uidById.get(id);
  }

  /** `name` has no %. */
  uidNamed(name: string): number | undefined {
    for (const [id, uid] of this.uidById) if (this.printer.name(id) === name) return uid;
    return undefined;
  }

  tokens(words: Uint32Array): CodeToken[] {
    const tokens = this.printer.tokens(words);
    return fitToOneLine(tokens.map(({ kind, text, id }) => ({ kind, text, uid: id && this.uidOf(id) })));
  }

  /** A link to an instruction: its result, or its opcode if it has none. */
  mention(uid: number, words = this.wordsOf(uid)): CodeToken {
    if (!words) return { kind: 'enumerant', text: 'an instruction' };
    const id = resultIdAt(words);
    return { kind: 'id', text: id ? `%${this.printer.name(id)}` : opName(opcodeOf(words)), uid };
  }
}

export function sentenceOf({ reason }: Rule, args: RuleArguments, mention: (uid: number) => CodeToken): Sentence {
  return reason
    .replace(/\{#([12])\}/g, (_, index: string) => String(args[Number(index)]))
    .split(/\{([012])\}/)
    .map((part, index) => (index % 2 === 0 ? part : mention(args[Number(part)])))
    .filter((part) => part !== '');
}

function withInsertions(start: Snapshot, passes: readonly PassSteps[]): Snapshot {
  const insertions = passes.map((steps) => ({
    entries: steps.entries,
    records: steps.records(1, steps.count).filter((record) => steps.kind(record) === Entry.Insert),
  }));
  let [wordCount, count] = [start.words.length, start.uids.length];
  for (const { entries, records } of insertions) {
    count += records.length;
    for (const record of records) wordCount += wordCountAt(entries, record + 4);
  }
  const [words, uids] = [new Uint32Array(wordCount), new Uint32Array(count)];
  words.set(start.words);
  uids.set(start.uids);
  let [at, index] = [start.words.length, start.uids.length];
  for (const { entries, records } of insertions) {
    for (const record of records) {
      uids[index++] = entries[record + 1];
      for (let i = 0, length = wordCountAt(entries, record + 4); i < length; i++) words[at++] = entries[record + 4 + i];
    }
  }
  return { words, uids };
}
