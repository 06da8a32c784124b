/**
 * An immutable set of numbers with weights, as a binary trie. The sets of neighbouring blocks share nearly all of their
 * nodes, so a union costs what they differ by and not what they hold.
 */
export type LiveSet = { readonly low: LiveSet; readonly high: LiveSet; readonly weight: number } | undefined;

function branch(low: LiveSet, high: LiveSet, like?: LiveSet): LiveSet {
  if (like && like.low === low && like.high === high) return like;
  return low || high ? { low, high, weight: (low?.weight ?? 0) + (high?.weight ?? 0) } : undefined;
}

export function union(a: LiveSet, b: LiveSet): LiveSet {
  if (!a || !b || a === b) return a ?? b;
  if (!a.low && !a.high) return a;
  const low = union(a.low, b.low);
  const high = union(a.high, b.high);
  return branch(low, high, low === b.low && high === b.high ? b : a);
}

/** The operations on sets of numbers below a limit. */
export class LiveSets {
  private readonly topBit: number;

  constructor(limit: number) {
    this.topBit = 2 ** Math.ceil(Math.log2(Math.max(limit, 2)) - 1);
  }

  has(set: LiveSet, key: number): boolean {
    let node = set;
    for (let bit = this.topBit; node && bit; bit >>= 1) node = key & bit ? node.high : node.low;
    return node !== undefined;
  }

  with(set: LiveSet, key: number, weight: number, bit = this.topBit): LiveSet {
    if (!bit) return set ?? { low: undefined, high: undefined, weight };
    return key & bit
      ? branch(set?.low, this.with(set?.high, key, weight, bit >> 1), set)
      : branch(this.with(set?.low, key, weight, bit >> 1), set?.high, set);
  }

  below(set: LiveSet, limit: number, bit = this.topBit): LiveSet {
    if (!set || !bit) return undefined;
    return limit & bit
      ? branch(set.low, this.below(set.high, limit, bit >> 1), set)
      : branch(this.below(set.low, limit, bit >> 1), undefined, set);
  }

  keys(set: LiveSet, prefix = 0, bit = this.topBit): number[] {
    if (!set) return [];
    return bit ? this.keys(set.low, prefix, bit >> 1).concat(this.keys(set.high, prefix | bit, bit >> 1)) : [prefix];
  }
}
