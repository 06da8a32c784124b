import { NO_INST, type Inst } from '../ir/handles';
import { wordCountAt } from '../ir/records';
import { largestOf, type Snapshot } from '../ir/snapshot';
import { HEADER_WORDS } from '../spirv/binary';

/** A snapshot whose instructions can be found by place and by uid. They count from 1, as after parsing. */
export class IndexedSnapshot implements Snapshot {
  readonly words: Uint32Array;
  readonly uids: Uint32Array;
  private readonly ends: Uint32Array;
  private readonly instByUid: Int32Array;

  constructor({ words, uids }: Snapshot) {
    this.words = words;
    this.uids = uids;
    const size = uids.length;
    const ends = (this.ends = new Uint32Array(size + 1));
    ends[0] = HEADER_WORDS;
    for (let index = 0; index < size; index++) ends[index + 1] = ends[index] + wordCountAt(words, ends[index]);
    const instByUid = (this.instByUid = new Int32Array(largestOf(uids) + 1));
    for (let index = 0; index < size; index++) instByUid[uids[index]] = index + 1;
  }

  get byteSize(): number {
    return this.words.byteLength + this.instByUid.byteLength + 2 * this.uids.byteLength;
  }

  uid(inst: Inst): number {
    return inst ? this.uids[inst - 1] : 0;
  }

  /** NO_INST if the snapshot does not hold it. */
  inst(uid: number): Inst {
    return (this.instByUid[uid] as Inst) || NO_INST;
  }

  wordsOf(inst: Inst): Uint32Array {
    return this.words.subarray(this.ends[inst - 1], this.ends[inst]);
  }
}
