// The order of the interpreter's scheduler, for lanes whose state lies in frames.
import { SUBGROUP_SIZE } from '../../../interpreter/state/launch';
import { KILLED } from '../code/code';
import type { Linked } from '../code/link';

/** A place at which lanes wait for each other. */
export interface Meeting {
  readonly isOfSubgroup: boolean;
  /** Works out the results for the first `count` lanes of `group`, which are in order. */
  readonly resolve?: (group: Int32Array, count: number) => void;
}

interface Schedule extends Linked {
  readonly entry: number;
  /** By the id of the piece that follows. */
  readonly meetings: readonly (Meeting | undefined)[];
  readonly frameWords: number;
  /** Where a frame holds the length of its lane's position, and then the position. */
  readonly position: number;
}

const DONE = 0;

export class Scheduler {
  /** The piece with which each lane goes on. */
  private readonly next: Int32Array;
  private readonly group: Int32Array;

  constructor(
    private readonly schedule: Schedule,
    private readonly lanes: number,
    private readonly isReversed: boolean,
    private readonly stop: (lane: number, error: unknown) => void,
  ) {
    this.next = new Int32Array(lanes);
    this.group = new Int32Array(lanes);
  }

  /** Leaves out the lanes that have a bit in `spare`, unless others need them. */
  run(spare: number): void {
    const { lanes, isReversed, group } = this;
    const { entry, meetings } = this.schedule;
    const isAlone = meetings.length === 0;
    for (let i = 0; i < lanes; i++) {
      const lane = isReversed ? lanes - 1 - i : i;
      if (!isAlone || ((spare >> lane) & 1) === 0) this.advance(lane, entry);
    }
    if (isAlone) return;
    for (let count = this.gather(); count > 0; count = this.gather()) {
      const piece = this.next[group[0]];
      try {
        meetings[piece]!.resolve?.(group, count);
      } catch (error) {
        for (; count > 0; count--) this.end(group[count - 1], error);
      }
      for (let i = 0; i < count; i++) this.advance(group[isReversed ? count - 1 - i : i], piece);
    }
  }

  private advance(lane: number, first: number): void {
    const { pieces } = this.schedule;
    let piece = first;
    try {
      while (piece > 0) piece = pieces[piece](lane);
      this.next[lane] = piece < KILLED ? -piece : DONE;
    } catch (error) {
      this.end(lane, error);
    }
  }

  private end(lane: number, error: unknown): void {
    this.next[lane] = DONE;
    this.stop(lane, error);
  }

  /** Finds the lanes that go on next, and gives their number. */
  private gather(): number {
    const { next, lanes, group } = this;
    const { meetings } = this.schedule;
    let leader = 0;
    while (leader < lanes && (next[leader] === DONE || !meetings[next[leader]]!.isOfSubgroup)) leader++;
    const isOfSubgroup = leader < lanes;
    const end = isOfSubgroup ? Math.min(leader - (leader % SUBGROUP_SIZE) + SUBGROUP_SIZE, lanes) : lanes;
    let count = 0;
    for (let lane = isOfSubgroup ? leader : 0; lane < end; lane++) {
      if (next[lane] === DONE || meetings[next[lane]]!.isOfSubgroup !== isOfSubgroup) continue;
      const order = count === 0 ? 0 : this.compare(lane, group[0]);
      if (order < 0) count = 0;
      if (order <= 0) group[count++] = lane;
    }
    return count;
  }

  private compare(lane: number, other: number): number {
    const { words, frameWords, position } = this.schedule;
    const mine = position + lane * frameWords;
    const theirs = position + other * frameWords;
    const length = Math.min(words[mine], words[theirs]);
    for (let i = 1; i <= length; i++)
      if (words[mine + i] !== words[theirs + i]) return words[mine + i] - words[theirs + i];
    return words[mine] - words[theirs];
  }
}
