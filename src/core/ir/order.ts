import { NO_INST, type Inst } from './handles';

/** A leaf starts out with this many instructions, and is split at twice as many. */
const LEAF_SIZE = 128;

interface Leaf {
  readonly insts: Inst[];
  /** How many instructions come before it. */
  start: number;
}

/** How many of the ascending values lie below a limit. */
export function countBelow(length: number, valueAt: (index: number) => number, limit: number): number {
  let low = 0;
  for (let high = length; low < high;) {
    const middle = (low + high) >> 1;
    if (valueAt(middle) < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The place of each instruction in a module that is being edited: a counted tree of two levels. Places count from 1. */
export class Order {
  size: number;
  private leaves: Leaf[] = [];
  private readonly leafOf: (Leaf | undefined)[];
  private isCounted = false;

  constructor(uids: Uint32Array, instLimit: number) {
    this.size = uids.length;
    this.leafOf = new Array<Leaf | undefined>(instLimit);
    for (let at = 0; at < uids.length;) {
      const insts = new Array<Inst>(Math.min(LEAF_SIZE, uids.length - at));
      for (let index = 0; index < insts.length; index++) insts[index] = uids[at++] as Inst;
      this.leaves.push(this.leafFor(insts));
    }
  }

  has(inst: Inst): boolean {
    return this.leafOf[inst] !== undefined;
  }

  /** 0 for what is not in the module. */
  placeOf(inst: Inst): number {
    const leaf = this.leafOf[inst];
    if (!this.isCounted) this.count();
    return leaf ? leaf.start + leaf.insts.indexOf(inst) + 1 : 0;
  }

  /** NO_INST outside the module. */
  at(place: number): Inst {
    if (place < 1 || place > this.size) return NO_INST;
    if (!this.isCounted) this.count();
    const { leaves } = this;
    const { insts, start } = leaves[countBelow(leaves.length, (index) => leaves[index].start, place) - 1];
    return insts[place - start - 1];
  }

  /** After NO_INST is at the start. */
  insert(inst: Inst, after: Inst): void {
    const { leaves, leafOf } = this;
    if (inst >= leafOf.length) leafOf.length = inst * 2;
    const leaf = (leafOf[inst] = leafOf[after] ?? (leaves[0] ??= this.leafFor([])));
    leaf.insts.splice(leaf.insts.indexOf(after) + 1, 0, inst);
    if (leaf.insts.length === 2 * LEAF_SIZE)
      leaves.splice(leaves.indexOf(leaf) + 1, 0, this.leafFor(leaf.insts.splice(LEAF_SIZE)));
    this.size++;
    this.isCounted = false;
  }

  remove(inst: Inst): void {
    const { insts } = this.leafOf[inst]!;
    insts.splice(insts.indexOf(inst), 1);
    this.leafOf[inst] = undefined;
    this.size--;
    this.isCounted = false;
  }

  private leafFor(insts: Inst[]): Leaf {
    const leaf = { insts, start: 0 };
    for (const inst of insts) this.leafOf[inst] = leaf;
    return leaf;
  }

  private count(): void {
    this.leaves = this.leaves.filter(({ insts }) => insts.length > 0);
    let start = 0;
    for (const leaf of this.leaves) {
      leaf.start = start;
      start += leaf.insts.length;
    }
    this.isCounted = true;
  }
}
