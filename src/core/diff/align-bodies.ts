import { mixHash } from '../base/hash';
import { longestIncreasingRun } from './increasing-run';
import type { Unit } from './indexed-module';
import type { Key, Matcher, Ties } from './matcher';
import { findReorderedBlocks, type BlockPair } from './moved-blocks';
import { pairBySimilarity } from './similarity';

/** The free instructions of each side that lie between the same two pairs. Neither list is empty. */
interface Gap {
  readonly inA: readonly number[];
  readonly inB: readonly number[];
}

type Range = Pick<Unit, 'first' | 'end'>;

/** Equal keys go with equal shapes. */
interface Round {
  readonly key: Key;
  readonly ties: Ties;
}

const resolved: Key = (side, node) => side.resolved(node);

/** From the strongest evidence to the weakest. Each round works inside the gaps that the earlier ones left. */
const ROUNDS: readonly Round[] = [
  { key: (side, node) => side.deep[node] ^ side.uses[node], ties: 'unique' },
  { key: (side, node) => mixHash(side.resolved(node), side.uses[node]), ties: 'balanced' },
  { key: (side, node) => side.deep[node], ties: 'balanced' },
  { key: resolved, ties: 'balanced' },
  { key: (side, node) => side.bare[node], ties: 'balanced' },
  { key: (side, node) => side.near[node], ties: 'balanced' },
];

/** For the gaps that are then still too large for a table. */
const LAST_ROUNDS: readonly Round[] = [
  { key: resolved, ties: 'any' },
  { key: (side, node) => side.shape[node], ties: 'any' },
];

/** A gap up to this many pairs of instructions is aligned by trying all, which keeps the whole linear. */
const MAX_TABLE = 4096;

/** Pairs the instructions of two units that are counterparts: in blocks that moved, in order, and then those that moved. */
export function alignBodies(matcher: Matcher, unitA: Unit, unitB: Unit): void {
  const narrowed = (wide: readonly Gap[], round: Round): Gap[] => {
    const narrow: Gap[] = [];
    for (const gap of wide) pairByKey(matcher, gap, round, narrow);
    return narrow;
  };
  const blocks = findReorderedBlocks(matcher, unitA, unitB);
  for (const pair of blocks) pairBlocks(matcher, pair);
  const gapsInBlocks = (): Gap[] =>
    blocks.flatMap(({ inA, inB }) =>
      gapsBetweenPairs(matcher, { first: inA.label, end: inA.end }, { first: inB.label, end: inB.end }),
    );
  ROUNDS.reduce(narrowed, gapsInBlocks());
  let gaps = ROUNDS.reduce(narrowed, gapsBetweenPairs(matcher, unitA, unitB));
  if (pairMoved(matcher, unitA, unitB) || blocks.length > 0) {
    for (const gap of gapsInBlocks()) if (fitsTable(gap)) pairBySimilarity(matcher, gap.inA, gap.inB);
    gaps = gapsBetweenPairs(matcher, unitA, unitB);
  }
  for (const round of LAST_ROUNDS) {
    const large = gaps.filter((gap) => !fitsTable(gap));
    if (large.length > 0)
      gaps = gaps
        .filter(fitsTable)
        .concat(narrowed(large, round))
        .sort((x, y) => x.inB[0] - y.inB[0]);
  }
  for (const gap of gaps) if (fitsTable(gap)) pairBySimilarity(matcher, gap.inA, gap.inB);
}

function pairBlocks(matcher: Matcher, { inA, inB, isAlike }: BlockPair): void {
  for (let index = 0; index < (isAlike ? inA.end - inA.label : 1); index++) {
    if (matcher.mayPair(inA.label + index, inB.label + index)) matcher.pair(inA.label + index, inB.label + index);
  }
}

function fitsTable({ inA, inB }: Gap): boolean {
  return inA.length * inB.length <= MAX_TABLE;
}

function freeNodes(counterparts: Int32Array, first: number, end: number): number[] {
  const nodes: number[] = [];
  for (let node = first; node < end; node++) if (!counterparts[node]) nodes.push(node);
  return nodes;
}

/** Between the pairs that keep their order. */
function gapsBetweenPairs({ toA, toB }: Matcher, unitA: Range, unitB: Range): Gap[] {
  const anchors = longestIncreasingRun(toA.subarray(unitB.first, unitB.end), unitA.first, unitA.end);
  const gaps: Gap[] = [];
  for (let index = 0, atA = unitA.first, atB = unitB.first; index <= anchors.length; index++) {
    const endB = index < anchors.length ? unitB.first + anchors[index] : unitB.end;
    const endA = index < anchors.length ? toA[endB] : unitA.end;
    if (atA < endA && atB < endB) {
      const gap = { inA: freeNodes(toB, atA, endA), inB: freeNodes(toA, atB, endB) };
      if (gap.inA.length > 0 && gap.inB.length > 0) gaps.push(gap);
    }
    atA = endA + 1;
    atB = endB + 1;
  }
  return gaps;
}

/** Pairs equal keys at both ends, then as many others as keep their order. Adds what is left to `gaps`. */
function pairByKey(matcher: Matcher, gap: Gap, { key, ties }: Round, gaps: Gap[]): void {
  const length = Math.min(gap.inA.length, gap.inB.length);
  const head = pairRun(matcher, gap, key, 1, length);
  const tail = pairRun(matcher, gap, key, -1, length - head);
  if (head + tail === length) return;
  const inA = head + tail > 0 ? gap.inA.slice(head, gap.inA.length - tail) : gap.inA;
  const inB = head + tail > 0 ? gap.inB.slice(head, gap.inB.length - tail) : gap.inB;
  let atA = 0;
  let atB = 0;
  // In a smaller gap, the ends were the only places for a pair.
  if (inA.length + inB.length > 3) {
    const proposed = checked(matcher, matcher.propose(inA, inB, key, ties), inB);
    for (const endB of longestIncreasingRun(proposed)) {
      const endA = inA.indexOf(proposed[endB], atA);
      matcher.pair(inA[endA], inB[endB]);
      if (atA < endA && atB < endB) gaps.push({ inA: inA.slice(atA, endA), inB: inB.slice(atB, endB) });
      atA = endA + 1;
      atB = endB + 1;
    }
  }
  if (atB === 0) gaps.push({ inA, inB });
  else if (atA < inA.length && atB < inB.length) gaps.push({ inA: inA.slice(atA), inB: inB.slice(atB) });
}

/** From the start of a gap or from its end. Returns how many it paired. */
function pairRun(matcher: Matcher, { inA, inB }: Gap, key: Key, direction: 1 | -1, limit: number): number {
  const { featuresA, featuresB } = matcher;
  let count = 0;
  for (; count < limit; count++) {
    const nodeA = inA[direction > 0 ? count : inA.length - 1 - count];
    const nodeB = inB[direction > 0 ? count : inB.length - 1 - count];
    const isEqual =
      featuresA.shape[nodeA] === featuresB.shape[nodeB] && key(featuresA, nodeA) === key(featuresB, nodeB);
    if (!isEqual || !matcher.mayPair(nodeA, nodeB)) break;
    matcher.pair(nodeA, nodeB);
  }
  return count;
}

/** Withdraws the proposals that cannot be, such as those of keys that are equal by chance. */
function checked(matcher: Matcher, proposed: number[], inB: readonly number[]): number[] {
  const [shapeA, shapeB] = [matcher.featuresA.shape, matcher.featuresB.shape];
  for (let index = 0; index < inB.length; index++) {
    const inA = proposed[index];
    if (inA && (shapeA[inA] !== shapeB[inB[index]] || !matcher.mayPair(inA, inB[index]))) proposed[index] = 0;
  }
  return proposed;
}

/** Returns whether it found any. */
function pairMoved(matcher: Matcher, unitA: Unit, unitB: Unit): boolean {
  const count = matcher.paired.length;
  for (const key of [ROUNDS[0].key, resolved]) {
    const inB = freeNodes(matcher.toA, unitB.first, unitB.end);
    if (inB.length === 0) break;
    const proposed = matcher.propose(freeNodes(matcher.toB, unitA.first, unitA.end), inB, key, 'unique');
    checked(matcher, proposed, inB).forEach((inA, index) => inA && matcher.pair(inA, inB[index]));
  }
  return matcher.paired.length > count;
}
