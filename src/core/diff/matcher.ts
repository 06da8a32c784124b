import { mixHash } from '../base/hash';
import { isFixedConstant } from '../spirv/opcodes';
import { Features } from './features';
import type { IndexedModule } from './indexed-module';
import { Matching } from './matching';

/** For two states of one module: whether an instruction's id is known to stay with it, in each of them. */
export interface LastingIds {
  readonly inA: (inst: number) => boolean;
  readonly inB: (inst: number) => boolean;
}

/** Gives a node a hash that a good counterpart shares, or 0 to leave it out. */
export type Key = (side: Features, node: number) => number;

/** How nodes that share a key pair up: only if alone, in order if equally many, or in order as far as they go. */
export type Ties = 'unique' | 'balanced' | 'any';

/** A matching in the making, with what the stages that extend it have in common. */
export class Matcher extends Matching {
  readonly featuresA: Features;
  readonly featuresB: Features;
  // For `propose`, by node of A.
  private readonly following: Int32Array;
  /** How many more nodes a chain has than B has with its key. */
  private readonly surplus: Int32Array;
  private readonly untaken: Int32Array;

  constructor(
    a: IndexedModule,
    b: IndexedModule,
    readonly lastingIds: LastingIds | undefined,
  ) {
    super(a, b);
    this.featuresA = new Features(a);
    this.featuresB = new Features(b);
    this.following = new Int32Array(a.nodeLimit);
    this.surplus = new Int32Array(a.nodeLimit);
    this.untaken = new Int32Array(a.nodeLimit);
  }

  /** Whether both are free, and nothing shows that they are different things. */
  mayPair(inA: number, inB: number): boolean {
    const { a, b, lastingIds } = this;
    if (this.toB[inA] || this.toA[inB] || inA > a.size !== inB > b.size) return false;
    if (!lastingIds) return true;
    if (a.id(inA) && b.id(inB) && lastingIds.inA(inA) && lastingIds.inB(inB)) return a.id(inA) === b.id(inB);
    // An optimizer that needs another number declares another constant.
    const isNumber = isFixedConstant(a.op(inA)) && a.end(inA) - a.start(inA) <= 5;
    return !isNumber || this.featuresA.shape[inA] === this.featuresB.shape[inB];
  }

  override pair(inA: number, inB: number): void {
    const { toA, toB } = this;
    if (toB[inA] || toA[inB]) return;
    toB[inA] = inB;
    toA[inB] = inA;
    this.paired.push(inA);
    this.featuresA.identity[inA] = this.featuresB.identity[inB] = ~mixHash(0, inB);
  }

  /** For each of a list of B's free nodes, one of a list of A's that shares its key, or 0. */
  propose(inA: readonly number[], inB: readonly number[], key: Key, ties: Ties): number[] {
    const { featuresA, featuresB, following, surplus, untaken } = this;
    // The nodes of A with one key form a chain, which goes by its first node.
    const chains = new Map<number, number>();
    for (let index = inA.length - 1; index >= 0; index--) {
      const node = inA[index];
      const hash = key(featuresA, node);
      if (!hash) continue;
      const next = (following[node] = chains.get(hash) ?? 0);
      surplus[node] = next ? surplus[next] + 1 : 1;
      untaken[node] = node;
      chains.set(hash, node);
    }
    const proposed: number[] = [];
    for (let index = 0; index < inB.length; index++) {
      const chain = chains.get(key(featuresB, inB[index])) ?? 0;
      surplus[chain]--;
      proposed.push(chain);
    }
    for (let index = 0; index < inB.length; index++) {
      const chain = proposed[index];
      const isRefused = ties !== 'any' && (surplus[chain] !== 0 || (ties === 'unique' && following[chain] > 0));
      const node = (proposed[index] = isRefused ? 0 : untaken[chain]);
      if (node) untaken[chain] = following[node];
    }
    return proposed;
  }
}

/** Counts the evidence for pairs. */
export class Ballot {
  private readonly votes = new Map<number, number>();

  constructor(private readonly matcher: Matcher) {}

  add(inA: number, inB: number): void {
    if (!this.matcher.mayPair(inA, inB)) return;
    const key = inA * this.matcher.b.nodeLimit + inB;
    this.votes.set(key, (this.votes.get(key) ?? 0) + 1);
  }

  /** Makes the pairs, those with the most votes first. */
  close(): void {
    const { nodeLimit } = this.matcher.b;
    const ranked = [...this.votes].sort((x, y) => y[1] - x[1]);
    for (const [key] of ranked) this.matcher.pair(Math.floor(key / nodeLimit), key % nodeLimit);
  }
}
