import { grown } from '../base/columns';
import { LARGEST_ID_BOUND } from '../base/limits';
import { Entry, type Rule, type RuleArguments } from '../ir/journal';
import { nextRecord, opcodeOf, resultIdAt, wordCountAt } from '../ir/records';
import { Replay } from '../ir/replay';
import { HEADER_WORDS } from '../spirv/binary';
import { opName } from '../spirv/grammar';
import type { Printer } from '../spirv/text/printer';
import { fitToOneLine } from './listing';
import type { CodeToken, Sentence } from './models';
import type { PassSteps } from './pass-steps';
import type { Stage } from './stage';

/** For its uid, and for what the printer knows of it. */
const BYTES_PER_ID = 24;

/** Names and prints every instruction that exists at any time from one stage on, over passes that renumber no id. */
export class Naming {
  readonly printer: Printer;
  /** The stage with all that the passes insert, each instruction as it first was. */
  readonly all: Replay;
  private uidById: Uint32Array = new Uint32Array();

  constructor(start: Stage, passes: readonly PassSteps[]) {
    const { words, uids } = start.snapshot();
    this.all = new Replay({ words, uids });
    this.printer = start.takePrinter();
    for (let index = 0, at = HEADER_WORDS; index < uids.length; at += wordCountAt(words, at))
      this.define(words, at, uids[index++]);
    for (const { entries } of passes) {
      for (let at = 0; at < entries.length; at = nextRecord(entries, at)) {
        if (entries[at] !== (Entry.Insert as number)) continue;
        this.all.seek(entries, at, nextRecord(entries, at));
        this.define(entries, at + 4, entries[at + 1]);
        this.printer.add(entries, at + 4);
      }
    }
  }

  get byteSize(): number {
    return this.all.byteSize + this.uidById.length * BYTES_PER_ID;
  }

  uidOf(id: number): number | undefined {
    return this.uidById[id] || undefined;
  }

  /** `name` has no %. */
  uidNamed(name: string): number | undefined {
    return this.uidById.find((uid, id) => uid > 0 && this.printer.name(id) === name);
  }

  tokens(words: Uint32Array): CodeToken[] {
    const tokens = this.printer.tokens(words);
    return fitToOneLine(tokens.map(({ kind, text, id }) => ({ kind, text, uid: id && this.uidOf(id) })));
  }

  /** A link to an instruction: its result, or its opcode if it has none. */
  mention(uid: number, words = this.all.find(uid)): CodeToken {
    if (!words) return { kind: 'enumerant', text: 'an instruction' };
    const id = resultIdAt(words);
    return { kind: 'id', text: id ? `%${this.printer.name(id)}` : opName(opcodeOf(words)), uid };
  }

  private define(words: Uint32Array, at: number, uid: number): void {
    const id = resultIdAt(words, at);
    // A larger one is in no module that can be read.
    if (!id || id >= LARGEST_ID_BOUND) return;
    if (id >= this.uidById.length) this.uidById = grown(this.uidById, id * 2);
    this.uidById[id] = uid;
  }
}

export function sentenceOf({ reason }: Rule, args: RuleArguments, mention: (uid: number) => CodeToken): Sentence {
  return reason
    .replace(/\{#([12])\}/g, (_, index: string) => String(args[Number(index)]))
    .split(/\{([012])\}/)
    .map((part, index) => (index % 2 === 0 ? part : mention(args[Number(part)])))
    .filter((part) => part !== '');
}
