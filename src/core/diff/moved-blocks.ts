import { mixHash } from '../base/hash';
import { Op } from '../spirv/generated/enums';
import type { Features } from './features';
import { longestIncreasingRun } from './increasing-run';
import type { Unit } from './indexed-module';
import type { Matcher } from './matcher';

/** A label and what follows it, up to the next. */
export interface Block {
  readonly label: number;
  readonly end: number;
}

export interface BlockPair {
  readonly inA: Block;
  readonly inB: Block;
  /** Their instructions look alike, one by one. */
  readonly isAlike: boolean;
}

interface HashedBlock extends Block {
  /** Of its instructions, with all that they are computed from. */
  readonly deep: number;
  /** Of its instructions and the shapes of their operands. */
  readonly near: number;
}

/** A label and a branch say nothing about which block they are. */
const TELLING_LENGTH = 3;

function blocksOf({ module, deep, near }: Features, { first, end }: Unit): Map<number, HashedBlock> {
  const ops: ArrayLike<Op> = module.ops;
  const blocks = new Map<number, HashedBlock>();
  let label = first;
  while (label < end && ops[label] !== Op.Label) label++;
  while (label < end - 1) {
    const block = { label, end: label + 1, deep: deep[label], near: 1 };
    for (; block.end < end && ops[block.end] !== Op.Label && ops[block.end] !== Op.FunctionEnd; block.end++) {
      block.deep = mixHash(block.deep, deep[block.end]);
      block.near = mixHash(block.near, near[block.end]);
    }
    blocks.set(label, block);
    label = block.end;
  }
  return blocks;
}

/** Finds the counterparts of blocks by their content and by the branches to them, whatever their order. */
class BlockFinder {
  private readonly blocksA: Map<number, HashedBlock>;
  private readonly blocksB: Map<number, HashedBlock>;
  /** By label of B. */
  private readonly toA = new Map<number, HashedBlock>();
  private readonly takenInA = new Set<number>();
  /** Labels of B whose branches have not been followed yet. */
  private readonly unfollowed: number[] = [];
  /** Targets of paired branches that differ in content, as labels of A and B. They are tried last. */
  private readonly unlike: [number, number][] = [];

  constructor(
    private readonly matcher: Matcher,
    unitA: Unit,
    unitB: Unit,
  ) {
    this.blocksA = blocksOf(matcher.featuresA, unitA);
    this.blocksB = blocksOf(matcher.featuresB, unitB);
  }

  /** In B's order. */
  find(): BlockPair[] {
    const { blocksA, blocksB, matcher } = this;
    // The first block stays the first.
    if (blocksA.size < 3 || blocksB.size < 3) return [];
    for (const label of blocksB.keys()) if (blocksA.has(matcher.toA[label])) this.pair(matcher.toA[label], label);
    const [[entryA], [entryB]] = [blocksA.keys(), blocksB.keys()];
    this.pair(entryA, entryB);
    this.pairUnmistakable();
    this.follow();
    for (const [inA, inB] of this.unlike) {
      if (this.mayPair(inA, inB) && this.shareMost(blocksA.get(inA)!, blocksB.get(inB)!)) this.pair(inA, inB);
      this.follow();
    }
    return [...blocksB.values()].flatMap((inB) => {
      const inA = this.toA.get(inB.label);
      return inA ? { inA, inB, isAlike: areAlike(inA, inB) } : [];
    });
  }

  private mayPair(inA: number, inB: number): boolean {
    const { matcher } = this;
    return !this.takenInA.has(inA) && !this.toA.has(inB) && (matcher.toA[inB] === inA || matcher.mayPair(inA, inB));
  }

  private pair(inA: number, inB: number): void {
    if (!this.mayPair(inA, inB)) return;
    this.toA.set(inB, this.blocksA.get(inA)!);
    this.takenInA.add(inA);
    this.unfollowed.push(inB);
  }

  private pairUnmistakable(): void {
    const { blocksA, blocksB, matcher } = this;
    const labelsOf = (blocks: Map<number, HashedBlock>): number[] =>
      [...blocks.values()].filter(({ label, end }) => end - label >= TELLING_LENGTH).map(({ label }) => label);
    const inB = labelsOf(blocksB);
    const key = (side: Features, label: number): number =>
      (side === matcher.featuresA ? blocksA : blocksB).get(label)!.deep;
    matcher.propose(labelsOf(blocksA), inB, key, 'unique').forEach((inA, index) => inA && this.pair(inA, inB[index]));
  }

  private follow(): void {
    const { a, b } = this.matcher;
    for (let label; (label = this.unfollowed.pop());) {
      const [inA, inB] = [this.toA.get(label)!, this.blocksB.get(label)!];
      // The branch, and the merge instruction if there is one.
      for (const back of [1, 2]) {
        const [instA, instB] = [inA.end - back, inB.end - back];
        if (instA <= inA.label || instB <= label || a.words[a.start(instA)] !== b.words[b.start(instB)]) continue;
        if (a.op(instA) === Op.Phi) continue;
        for (let index = 1; index < a.end(instA) - a.start(instA); index++) {
          const targetA = this.blocksA.get(a.refs[a.start(instA) + index]);
          const targetB = this.blocksB.get(b.refs[b.start(instB) + index]);
          if (!targetA || !targetB || !this.mayPair(targetA.label, targetB.label)) continue;
          if (areAlike(targetA, targetB)) this.pair(targetA.label, targetB.label);
          else this.unlike.push([targetA.label, targetB.label]);
        }
      }
    }
  }

  /** Whether most of the instructions of each are found in the other. */
  private shareMost(inA: Block, inB: Block): boolean {
    const { featuresA, featuresB } = this.matcher;
    const counts = new Map<number, number>();
    for (const shape of featuresA.shape.subarray(inA.label + 1, inA.end))
      counts.set(shape, (counts.get(shape) ?? 0) + 1);
    let shared = 0;
    for (const shape of featuresB.shape.subarray(inB.label + 1, inB.end)) {
      const count = counts.get(shape) ?? 0;
      if (count > 0) shared++;
      counts.set(shape, count - 1);
    }
    return 2 * shared >= Math.max(inA.end - inA.label, inB.end - inB.label);
  }
}

function areAlike(inA: HashedBlock, inB: HashedBlock): boolean {
  return inA.near === inB.near && inA.end - inA.label === inB.end - inB.label;
}

/** The blocks of two functions that are counterparts, if they are not in the same order. Otherwise none. */
export function findReorderedBlocks(matcher: Matcher, unitA: Unit, unitB: Unit): BlockPair[] {
  const pairs = new BlockFinder(matcher, unitA, unitB).find();
  return longestIncreasingRun(pairs.map(({ inA }) => inA.label)).length < pairs.length ? pairs : [];
}
