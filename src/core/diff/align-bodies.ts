import { mixHash } from '../ir/hash';
import { Op } from '../spirv/generated/enums';
import { isTerminator } from '../spirv/opcodes';
import { widened } from './features';
import { longestIncreasingRun } from './increasing-run';
import type { Unit } from './indexed-module';
import type { Key, Matcher, Pair, Ties } from './matcher';

/** The instructions of each side that lie between the same two pairs. */
interface Gap {
  readonly inA: readonly number[];
  readonly inB: readonly number[];
}

interface Round {
  readonly key: Key;
  readonly ties: Ties;
}

const resolved: Key = (side, node) => side.resolved(node);

/** From the strongest evidence to the weakest. Each round works inside the gaps that the earlier ones left. */
const ROUNDS: readonly Round[] = [
  { key: (side, node) => widened(mixHash(side.deep[node], side.uses[node]), side.bare[node]), ties: 'unique' },
  { key: (side, node) => mixHash(side.resolved(node), side.uses[node]), ties: 'balanced' },
  { key: (side, node) => widened(side.deep[node], side.bare[node]), ties: 'balanced' },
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

/** Pairs the instructions of two units that are counterparts, in order first and then those that moved. */
export function alignBodies(matcher: Matcher, unitA: Unit, unitB: Unit): void {
  const whole = { inA: nodesOf(unitA), inB: nodesOf(unitB) };
  let gaps = splitAtPairs(matcher, whole);
  const narrow = (gap: Gap, round: Round): Gap[] => {
    pairByKey(matcher, gap, round);
    return splitAtPairs(matcher, gap);
  };
  for (const round of ROUNDS) gaps = gaps.flatMap((gap) => narrow(gap, round));
  pairMoved(matcher, whole);
  gaps = gaps.flatMap((gap) => splitAtPairs(matcher, gap));
  for (const round of LAST_ROUNDS) gaps = gaps.flatMap((gap) => (fitsTable(gap) ? gap : narrow(gap, round)));
  for (const gap of gaps.filter(fitsTable)) pairBySimilarity(matcher, gap);
}

function fitsTable({ inA, inB }: Gap): boolean {
  return inA.length * inB.length <= MAX_TABLE;
}

function nodesOf({ first, end }: Unit): number[] {
  const nodes: number[] = [];
  for (let node = first; node < end; node++) nodes.push(node);
  return nodes;
}

/** The gaps between the pairs that keep their order, where both sides have something free. */
function splitAtPairs({ toA, toB }: Matcher, { inA, inB }: Gap): Gap[] {
  const lowest = inA[0];
  const highest = inA[inA.length - 1];
  const origins = inB.map((node) => (toA[node] >= lowest && toA[node] <= highest ? toA[node] : 0));
  const gaps: Gap[] = [];
  let atA = 0;
  let atB = 0;
  let freeA: number[] = [];
  let freeB: number[] = [];
  for (const anchor of [...longestIncreasingRun(origins), inB.length]) {
    const limit = anchor < inB.length ? origins[anchor] : Infinity;
    for (; atA < inA.length && inA[atA] < limit; atA++) if (!toB[inA[atA]]) freeA.push(inA[atA]);
    for (; atB < anchor; atB++) if (!toA[inB[atB]]) freeB.push(inB[atB]);
    if (freeA.length > 0 && freeB.length > 0) gaps.push({ inA: freeA, inB: freeB });
    if (freeA.length > 0) freeA = [];
    if (freeB.length > 0) freeB = [];
  }
  return gaps;
}

function pairByKey(matcher: Matcher, { inA, inB }: Gap, { key, ties }: Round): void {
  const pairIfEqual = (nodeA: number, nodeB: number): boolean => {
    const isEqual = matcher.mayPair(nodeA, nodeB) && key(matcher.featuresA, nodeA) === key(matcher.featuresB, nodeB);
    if (isEqual) matcher.pair(nodeA, nodeB);
    return isEqual;
  };
  const length = Math.min(inA.length, inB.length);
  let head = 0;
  let tail = 0;
  while (head < length && pairIfEqual(inA[head], inB[head])) head++;
  while (head + tail < length && pairIfEqual(inA[inA.length - 1 - tail], inB[inB.length - 1 - tail])) tail++;
  if (head + tail === length) return;
  const pairs = matcher.propose(inA, inB, key, ties).filter((pair) => matcher.mayPair(...pair));
  matcher.pairAll(longestIncreasingRun(pairs.map(([node]) => node)).map((index) => pairs[index]));
}

function pairMoved(matcher: Matcher, whole: Gap): void {
  const inA = whole.inA.filter((node) => !matcher.toB[node]);
  const inB = whole.inB.filter((node) => !matcher.toA[node]);
  matcher.pairAll(matcher.propose(inA, inB, ROUNDS[0].key, 'unique'));
  matcher.pairAll(matcher.propose(inA, inB, resolved, 'unique'));
}

/** The order-keeping pairs with the greatest sum of similarities. */
function pairBySimilarity(matcher: Matcher, { inA, inB }: Gap): void {
  const isAlone = inA.length === 1 && inB.length === 1;
  const width = inB.length + 1;
  const best = new Int32Array((inA.length + 1) * width);
  for (let i = inA.length - 1; i >= 0; i--) {
    for (let j = inB.length - 1; j >= 0; j--) {
      const at = i * width + j;
      const gain = similarity(matcher, inA[i], inB[j], isAlone);
      best[at] = Math.max(best[at + 1], best[at + width], gain && gain + best[at + width + 1]);
    }
  }
  const pairs: Pair[] = [];
  for (let i = 0, j = 0; best[i * width + j] > 0;) {
    const at = i * width + j;
    if (best[at] === best[at + width]) i++;
    else if (best[at] === best[at + 1]) j++;
    else pairs.push([inA[i++], inB[j++]]);
  }
  matcher.pairAll(pairs);
}

/** Only the first words count, so that a huge instruction costs no more than a small one. */
const COMPARED_WORDS = 12;

/** 0 if one cannot be read as a changed form of the other. */
function similarity(matcher: Matcher, inA: number, inB: number, isAlone: boolean): number {
  const { a, b } = matcher;
  if (!matcher.mayPair(inA, inB)) return 0;
  const operandCount = Math.min(a.end(inA) - a.start(inA), b.end(inB) - b.start(inB), COMPARED_WORDS) - 1;
  let equal = 0;
  for (let i = 1; i <= operandCount; i++) equal += Number(couldBeSame(matcher, inA, inB, i));
  const [opA, opB] = [a.op(inA), b.op(inB)];
  if (opA === opB) {
    const isRelated = equal > 0 || opA === Op.Label || isTerminator(opA) || isAlone;
    return isRelated ? 2 + equal : 0;
  }
  if (isTerminator(opA) || isTerminator(opB)) return Number(isTerminator(opA) && isTerminator(opB));
  if (opA === Op.Label || opB === Op.Label || !a.id(inA) !== !b.id(inB) || matcher.lastingIds) return 0;
  return isAlone || equal >= 2 ? Math.max(equal, 1) : 0;
}

/** Whether an operand is the same, or would be if two free nodes of one kind were paired. */
function couldBeSame(matcher: Matcher, inA: number, inB: number, index: number): boolean {
  const { a, b } = matcher;
  const [atA, atB] = [a.start(inA) + index, b.start(inB) + index];
  const [refA, refB] = [a.refs[atA], b.refs[atB]];
  if (matcher.isSameWord(atA, atB)) return true;
  return refA > 0 && refB > 0 && refA !== inA && a.op(refA) === b.op(refB) && matcher.mayPair(refA, refB);
}
