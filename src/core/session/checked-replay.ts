import { grown } from '../base/columns';
import { InputError } from '../base/errors';
import { Entry, type PassJournal } from '../ir/journal';
import { nextRecord, wordCountAt } from '../ir/records';
import type { Snapshot } from '../ir/snapshot';
import { HEADER_WORDS, HeaderWord, instructionLength, MAGIC } from '../spirv/binary';
import { Replay } from '../ir/replay';

/** Tables are indexed by uid. */
const MAX_UID = 0x3fffff;

const SETTABLE_HEADER_WORDS: readonly number[] = [HeaderWord.Version, HeaderWord.Generator, HeaderWord.Schema];

enum Life {
  Unborn,
  Present,
  Removed,
}

export interface ReplayLimits {
  readonly maxIdBound: number;
  /** Told of work that the journal's length does not bound, in words or instructions. It may throw. */
  readonly spend: (work: number) => void;
}

/**
 * Replays journals that cannot be trusted. A record is applied only if it fits the module as it stands and says truly
 * how to undo it, so `Replay` can take what passes here to any step, in either direction.
 */
export class CheckedReplay {
  private readonly replay: Replay;
  private lives: Uint8Array;

  constructor(
    input: Uint32Array,
    private readonly limits: ReplayLimits,
  ) {
    if (input.length <= HEADER_WORDS || input[HeaderWord.Magic] !== MAGIC) throw new InputError('it is not SPIR-V');
    let count = 0;
    for (let at = HEADER_WORDS; at < input.length; at += instructionLength(input, at)) count++;
    if (count > MAX_UID) throw new InputError(`it is over the limit of ${MAX_UID} instructions`);
    this.replay = new Replay({ words: input, uids: new Uint32Array(count).map((_, index) => index + 1) });
    this.lives = new Uint8Array(count + 1).fill(Life.Present, 1);
  }

  snapshot(): Snapshot {
    return this.replay.snapshot();
  }

  /** Returns the number of steps. */
  apply({ entries, rules }: Pick<PassJournal, 'entries' | 'rules'>): number {
    let steps = 0;
    for (let at = 0, end; at < entries.length; at = end) {
      const entry: Entry = entries[at];
      end = entry > Entry.Replaced ? at : nextRecord(entries, at);
      if (entry === Entry.Step) steps++;
      const fault =
        framingFault(entries, at, end) ?? (steps ? this.faultOf(entries, at, rules.length) : 'is in no step');
      if (fault) throw new InputError(`the record at word ${at} of its journal ${fault}`);
      this.replay.seek(entries, at, end);
      if (entry === Entry.Insert) this.setLife(entries[at + 1], Life.Present);
      else if (entry === Entry.Remove) this.setLife(entries[at + 1], Life.Removed);
    }
    return steps;
  }

  private faultOf(entries: Uint32Array, at: number, ruleCount: number): string | undefined {
    const [entry, first, second]: [Entry, number, number] = [entries[at], entries[at + 1], entries[at + 2]];
    switch (entry) {
      case Entry.Step:
        return first < ruleCount ? undefined : 'names a rule that the pass lacks';
      case Entry.Insert:
        if (first > MAX_UID) return `is past the limit of ${MAX_UID} instructions`;
        if (!first || this.lives[first]) return `gives out uid ${first} again`;
        return this.placeFault(second) ?? this.originFault(entries[at + 3]);
      case Entry.Remove:
        return this.absence(first) ?? this.positionFault(first, second) ?? this.wordsFault(first, entries, at + 3);
      case Entry.Rewrite:
        return this.absence(first) ?? this.wordsFault(first, entries, at + 2);
      case Entry.SetWord:
        return this.placeFault(first) ?? this.wordFault(first, second, entries[at + 3]);
      case Entry.Move:
        return (
          this.absence(first) ??
          this.positionFault(first, entries[at + 3]) ??
          this.placeFault(entries[at + 4]) ??
          this.runFault(first, second, entries[at + 4])
        );
      case Entry.Bound:
        if (first !== this.replay.wordsOf(0)[HeaderWord.Bound]) return 'misstates the old id bound';
        if (second <= this.limits.maxIdBound) return undefined;
        return `sets an id bound over the limit of ${this.limits.maxIdBound}; --max-id-bound raises it`;
      case Entry.Replaced:
        return this.originFault(first) ?? this.originFault(second);
    }
  }

  private absence(uid: number): string | undefined {
    return this.lives[uid] === (Life.Present as number)
      ? undefined
      : `names uid ${uid}, which the module does not hold`;
  }

  /** Uid 0 is the header, and the place before the first instruction. */
  private placeFault(uid: number): string | undefined {
    return uid ? this.absence(uid) : undefined;
  }

  private originFault(uid: number): string | undefined {
    return !uid || this.lives[uid] ? undefined : `names uid ${uid}, which has never existed`;
  }

  private positionFault(uid: number, after: number): string | undefined {
    return this.replay.uidAfter(after) === uid && !this.placeFault(after) ? undefined : `misplaces uid ${uid}`;
  }

  private wordsFault(uid: number, entries: Uint32Array, at: number): string | undefined {
    const isSame = this.replay.wordsOf(uid).every((word, index) => word === entries[at + index]);
    return isSame ? undefined : `misstates the old words of uid ${uid}`;
  }

  private wordFault(uid: number, index: number, old: number): string | undefined {
    const words = this.replay.wordsOf(uid);
    const isSettable = uid ? index > 0 && index < words.length : SETTABLE_HEADER_WORDS.includes(index);
    if (!isSettable) return `cannot set word ${index} of uid ${uid}`;
    return words[index] === old ? undefined : `misstates word ${index} of uid ${uid}`;
  }

  private runFault(first: number, last: number, after: number): string | undefined {
    for (let uid = first, length = 1; uid; uid = this.replay.uidAfter(uid), length++) {
      if (uid === after) return 'moves a run into itself';
      if (uid !== last) continue;
      this.limits.spend(length);
      return undefined;
    }
    return `moves a run that does not end at uid ${last}`;
  }

  private setLife(uid: number, life: Life): void {
    if (uid >= this.lives.length) this.lives = grown(this.lives, uid * 2);
    this.lives[uid] = life;
  }
}

function framingFault(entries: Uint32Array, at: number, end: number): string | undefined {
  if (end === at) return `is of unknown kind ${entries[at]}`;
  if (end > entries.length) return 'is cut off';
  const entry: Entry = entries[at];
  // An old instruction is compared with the module, so only a new one can be empty unnoticed.
  const newWords =
    entry === Entry.Insert ? at + 4 : entry === Entry.Rewrite ? at + 2 + wordCountAt(entries, at + 2) : undefined;
  return newWords === end ? 'has an instruction without words' : undefined;
}
