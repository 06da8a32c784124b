import { OPAQUE, type IndexedModule } from './indexed-module';

/** A one-to-one pairing of some nodes of two modules. */
export class Matching {
  /** By node of A, its counterpart in B, or 0. */
  readonly toB: Int32Array;
  readonly toA: Int32Array;
  /** The paired nodes of A, oldest pair first, as far as `pair` made them. */
  readonly paired: number[] = [];

  constructor(
    readonly a: IndexedModule,
    readonly b: IndexedModule,
  ) {
    this.toB = new Int32Array(a.nodeLimit);
    this.toA = new Int32Array(b.nodeLimit);
  }

  /** Does nothing if either node is taken. */
  pair(inA: number, inB: number): void {
    if (this.toB[inA] || this.toA[inB]) return;
    this.toB[inA] = inB;
    this.toA[inB] = inA;
    this.paired.push(inA);
  }

  /** Whether two nodes have equal literals, and ids that name counterparts. */
  isSame(inA: number, inB: number): boolean {
    const { a, b, toB } = this;
    const { refs } = a;
    const start = a.starts[inA];
    const end = a.starts[inA + 1];
    const shift = b.starts[inB] - start;
    if (b.starts[inB + 1] !== end + shift || a.ops[inA] !== b.ops[inB]) return false;
    for (let at = start + 1; at < end; at++) {
      const counterpart = refs[at] > 0 && toB[refs[at]];
      if (counterpart ? counterpart !== b.refs[at + shift] : !this.isSameWord(at, at + shift)) return false;
    }
    return true;
  }

  isSameWord(atA: number, atB: number): boolean {
    const { a, b } = this;
    const ref = a.refs[atA];
    if (ref > 0) return b.refs[atB] > 0 && this.toB[ref] === b.refs[atB];
    const word = a.words[atA];
    if (ref !== b.refs[atB] || word !== b.words[atB]) return false;
    // A word that may be an id must be the same under both readings.
    return (
      ref !== OPAQUE || (this.toB[a.nodeOf(word)] === b.nodeOf(word) && this.toA[b.nodeOf(word)] === a.nodeOf(word))
    );
  }
}
