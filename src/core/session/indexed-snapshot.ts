import { NO_INST, type Inst } from '../ir/handles';
import { HEADER_WORDS } from '../spirv/binary';
import { wordCountAt } from '../ir/records';
import type { Snapshot } from '../ir/snapshot';

/** A snapshot whose instructions can be found by place and by uid. They count from 1, as after parsing. */
export class IndexedSnapshot implements Snapshot {
  readonly words: Uint32Array;
  readonly uids: Uint32Array;
  readonly size: number;
  /** Above every uid. */
  readonly uidLimit: number;
  private readonly ends: Uint32Array;
  private readonly instByUid: Int32Array;

  constructor({ words, uids }: Snapshot) {
    this.words = words;
    this.uids = uids;
    const size = (this.size = uids.length);
    const ends = (this.ends = new Uint32Array(size + 1));
    let largest = 0;
    ends[0] = HEADER_WORDS;
    for (let index = 0; index < size; index++) {
      ends[index + 1] = ends[index] + wordCountAt(words, ends[index]);
      if (uids[index] > largest) largest = uids[index];
    }
    this.uidLimit = largest + 1;
    const instByUid = (this.instByUid = new Int32Array(this.uidLimit));
    for (let index = 0; index < size; index++) instByUid[uids[index]] = index + 1;
  }

  uid(inst: Inst): number {
    return inst ? this.uids[inst - 1] : 0;
  }

  /** NO_INST if the snapshot does not hold it. */
  inst(uid: number): Inst {
    return uid < this.uidLimit ? (this.instByUid[uid] as Inst) : NO_INST;
  }

  /** Where an instruction starts in `words`. */
  offset(inst: Inst): number {
    return this.ends[inst - 1];
  }

  wordsOf(inst: Inst): Uint32Array {
    return this.words.subarray(this.ends[inst - 1], this.ends[inst]);
  }

  /** By instruction, the one of `other` that has its uid and its words, or 0. */
  sourcesIn(other: IndexedSnapshot): Int32Array {
    const sources = new Int32Array(this.size + 1);
    for (let inst = 1 as Inst; inst <= this.size; inst++) {
      const source = other.inst(this.uid(inst));
      if (source && this.hasSameWords(inst, other, source)) sources[inst] = source;
    }
    return sources;
  }

  hasSameWords(inst: Inst, other: IndexedSnapshot, otherInst: Inst): boolean {
    const { words, ends } = this;
    const shift = other.ends[otherInst - 1] - ends[inst - 1];
    for (let at = ends[inst - 1], end = ends[inst]; at < end; at++) {
      if (words[at] !== other.words[at + shift]) return false;
    }
    return true;
  }
}
