import { Entry, type PassJournal, type Rule, type RuleArguments } from '../ir/journal';
import { countBelow } from '../ir/order';
import { nextRecord, resultIdAt, stepBoundaries, wordCountAt } from '../ir/records';

/** Which of a rule's arguments its reason names as instructions. */
export function instructionArguments({ reason }: Rule, args: RuleArguments): number[] {
  return args.filter((uid, index) => uid && (index === 0 || reason.includes(`{${index}}`)));
}

/** One pass's journal, by step and by instruction. Steps count from 1, and a record is named by its offset. */
export class PassSteps {
  readonly entries: Uint32Array;
  readonly rules: readonly Rule[];
  private readonly boundaries: number[];
  private mentions: Mentions | undefined;
  private isRenumbering: boolean | undefined;

  constructor({ entries, rules }: Pick<PassJournal, 'entries' | 'rules'>) {
    this.entries = entries;
    this.rules = rules;
    this.boundaries = stepBoundaries(entries);
  }

  get count(): number {
    return this.boundaries.length - 1;
  }

  /** With the index of its mentions. */
  get byteSize(): number {
    return this.entries.byteLength * (this.mentions ? 3 : 1);
  }

  /** The offset at which the first so many steps end. */
  endOf(step: number): number {
    return this.boundaries[step];
  }

  rule(step: number): Rule {
    return this.rules[this.entries[this.boundaries[step - 1] + 1]];
  }

  /** The id of the function that holds the step's subject, or 0. */
  functionId(step: number): number {
    return this.entries[this.boundaries[step - 1] + 2];
  }

  args(step: number): RuleArguments {
    const at = this.boundaries[step - 1];
    return [this.entries[at + 3], this.entries[at + 4], this.entries[at + 5]];
  }

  kind(record: number): Entry {
    return this.entries[record];
  }

  /** The instruction that an edit is to. Of a run that moved, the first. */
  target(record: number): number {
    return this.entries[record + 1];
  }

  records(step: number): number[] {
    const records: number[] = [];
    for (let at = this.boundaries[step - 1]; at < this.boundaries[step]; at = nextRecord(this.entries, at)) {
      records.push(at);
    }
    return records;
  }

  stepOf(record: number): number {
    return countBelow(this.count, (index) => this.boundaries[index], record + 1);
  }

  /** The records that name an instruction in any role, in order. */
  recordsNaming(uid: number): number[] {
    return (this.mentions ??= this.indexMentions()).of(uid);
  }

  stepsTouching(uid: number): number[] {
    return [...new Set(this.recordsNaming(uid).map((record) => this.stepOf(record)))];
  }

  /** The words that an Insert, Rewrite or SetWord record gives its target. Any other record leaves them as they are. */
  wordsAfter(record: number, before: Uint32Array | undefined): Uint32Array | undefined {
    const { entries } = this;
    const instructionAt = (at: number): Uint32Array => entries.subarray(at, at + wordCountAt(entries, at));
    switch (this.kind(record)) {
      case Entry.Insert:
        return instructionAt(record + 4);
      case Entry.Rewrite:
        return instructionAt(record + 2 + wordCountAt(entries, record + 2));
      case Entry.SetWord:
        return before?.with(entries[record + 2], entries[record + 4]);
      default:
        return before;
    }
  }

  /** An instruction as a step finds it, given what it was when the pass began. What is removed keeps its last words. */
  wordsBefore(step: number, uid: number, atStart: Uint32Array | undefined): Uint32Array | undefined {
    let words = atStart;
    for (const record of this.recordsNaming(uid)) {
      // What the step itself creates has no earlier form.
      if (words && this.stepOf(record) >= step) break;
      if (this.target(record) === uid) words = this.wordsAfter(record, words);
    }
    return words;
  }

  /** Whether an id may mean another instruction after the pass than before it. */
  get renumbers(): boolean {
    const { entries } = this;
    for (let at = 0; this.isRenumbering === undefined; at = nextRecord(entries, at)) {
      if (at >= entries.length) return (this.isRenumbering = false);
      const renumbers =
        this.kind(at) === Entry.Rewrite
          ? resultIdAt(entries, at + 2) !== resultIdAt(entries, at + 2 + wordCountAt(entries, at + 2))
          : this.kind(at) === Entry.Bound && entries[at + 2] < entries[at + 1];
      if (renumbers) this.isRenumbering = true;
    }
    return this.isRenumbering;
  }

  private indexMentions(): Mentions {
    const { entries } = this;
    const mentions = new Mentions();
    for (let at = 0, step = 0; at < entries.length; at = nextRecord(entries, at)) {
      const kind = this.kind(at);
      if (kind === Entry.Step) {
        for (const uid of instructionArguments(this.rule(++step), this.args(step))) mentions.add(uid, at);
      } else if (kind !== Entry.Bound) {
        mentions.add(entries[at + 1], at);
        if (kind === Entry.Insert) mentions.add(entries[at + 3], at);
        else if (kind === Entry.Replaced) mentions.add(entries[at + 2], at);
      }
    }
    return mentions;
  }
}

/** For each uid, a list of records. Each link is two numbers: a record and the link before it. */
class Mentions {
  private readonly latest = new Map<number, number>();
  private readonly links = [0, 0];

  add(uid: number, record: number): void {
    if (!uid) return;
    this.links.push(record, this.latest.get(uid) ?? 0);
    this.latest.set(uid, this.links.length - 2);
  }

  of(uid: number): number[] {
    const records: number[] = [];
    for (let link = this.latest.get(uid) ?? 0; link; link = this.links[link + 1]) records.push(this.links[link]);
    return records.reverse();
  }
}
