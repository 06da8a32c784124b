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

export type Pair = readonly [inA: number, inB: number];

/** A matching in the making, with what the stages that extend it have in common. */
export class Matcher extends Matching {
  readonly featuresA: Features;
  readonly featuresB: Features;

  constructor(
    a: IndexedModule,
    b: IndexedModule,
    readonly lastingIds: LastingIds | undefined,
  ) {
    super(a, b);
    this.featuresA = new Features(a, (node) => this.toB[node]);
    this.featuresB = new Features(b, (node) => (this.toA[node] ? node : 0));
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

  pairAll(pairs: readonly Pair[]): void {
    for (const [inA, inB] of pairs) if (this.mayPair(inA, inB)) this.pair(inA, inB);
  }

  /** The free nodes of two lists that share a key, in the order of B's list. */
  propose(inA: readonly number[], inB: readonly number[], key: Key, ties: Ties): Pair[] {
    const groups = new Map<number, { readonly members: number[]; wanted: number; taken: number }>();
    for (const node of inA) {
      const hash = this.toB[node] ? 0 : key(this.featuresA, node);
      const group = groups.get(hash);
      if (group) group.members.push(node);
      else if (hash) groups.set(hash, { members: [node], wanted: 0, taken: 0 });
    }
    const groupsOfB = inB.map((node) => (this.toA[node] ? undefined : groups.get(key(this.featuresB, node))));
    for (const group of groupsOfB) if (group) group.wanted++;
    const pairs: Pair[] = [];
    groupsOfB.forEach((group, index) => {
      if (!group || group.taken === group.members.length) return;
      if (ties !== 'any' && group.wanted !== group.members.length) return;
      if (ties !== 'unique' || group.wanted === 1) pairs.push([group.members[group.taken++], inB[index]]);
    });
    return pairs;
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
