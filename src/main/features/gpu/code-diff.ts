import { diffArrays } from 'diff';
import { longestIncreasingRun } from '../../../core/diff/increasing-run';
import { linesOf, shapeOf } from '../../../core/tools/gpu/machine-code';
import type { Run } from './models';

/** The shortest diff costs the square of its length. Where it is longer than this, the code is cut up first. */
const MAX_EDITS = 400;
/** Without its registers a line is seldom unique, but a sequence of lines is. */
const ANCHOR_LENGTHS = [12, 4, 1];

/** Lines as numbers, and where they start in their listing. */
interface Stretch {
  readonly shapes: readonly number[];
  readonly start: number;
}

/** Lines up two listings of machine code, whatever their encodings, addresses, and numbers of registers and labels. */
export function alignCode(before: string, after: string): Run[] {
  const numbers = new Map<string, number>();
  const [a, b] = [before, after].map((code) =>
    linesOf(code)
      .map(shapeOf)
      .map((shape) => numbers.get(shape) ?? numbers.set(shape, numbers.size).size - 1),
  );
  const partners = new Int32Array(a.length).fill(-1);
  const pending = [[a, b].map((shapes): Stretch => ({ shapes, start: 0 }))];
  for (let next; (next = pending.pop());) {
    const sides = withoutCommonEnds(next[0], next[1], partners);
    const [left, right] = sides;
    if (left.shapes.length === 0 || right.shapes.length === 0 || pairUp(left, right, partners)) continue;
    let from = [0, 0];
    for (const to of [...cutsOf(left.shapes, right.shapes), [Infinity, Infinity]]) {
      pending.push(sides.map((stretch, side) => partOf(stretch, from[side], to[side])));
      from = to;
    }
  }
  return runsOf(partners, b.length);
}

function withoutCommonEnds(a: Stretch, b: Stretch, partners: Int32Array): Stretch[] {
  let [head, endA, endB] = [0, a.shapes.length, b.shapes.length];
  const remains = (): boolean => head < endA && head < endB;
  for (; remains() && a.shapes[head] === b.shapes[head]; head++) partners[a.start + head] = b.start + head;
  while (remains() && a.shapes[endA - 1] === b.shapes[endB - 1]) partners[a.start + --endA] = b.start + --endB;
  return [partOf(a, head, endA), partOf(b, head, endB)];
}

function partOf({ shapes, start }: Stretch, from: number, to: number): Stretch {
  return { shapes: shapes.slice(from, to), start: start + from };
}

function pairUp(a: Stretch, b: Stretch, partners: Int32Array): boolean {
  const changes = diffArrays([...a.shapes], [...b.shapes], { maxEditLength: MAX_EDITS });
  let [inA, inB] = [a.start, b.start];
  for (const { added, removed, count } of changes ?? []) {
    if (!added && !removed) for (let at = 0; at < count; at++) partners[inA + at] = inB + at;
    if (!added) inA += count;
    if (!removed) inB += count;
  }
  return changes !== undefined;
}

/** Where sequences start that each side has once, as far as they are in one order. Without any, the middle. */
function cutsOf(a: readonly number[], b: readonly number[]): number[][] {
  for (const length of ANCHOR_LENGTHS) {
    const inB = uniqueSequences(b, length);
    const anchors = [...uniqueSequences(a, length)]
      .map(([sequence, at]) => [at, inB.get(sequence) ?? -1])
      .filter(([atA, atB]) => atA > 0 && atB > 0);
    const kept = longestIncreasingRun(anchors.map(([, atB]) => atB));
    if (kept.length > 0) return kept.map((index) => anchors[index]);
  }
  return [[a.length >> 1, b.length >> 1]];
}

/** By hash, where each starts, or -1 if there are several. A collision only makes for a poorer cut. */
function uniqueSequences(shapes: readonly number[], length: number): Map<number, number> {
  const starts = new Map<number, number>();
  for (let start = 0; start + length <= shapes.length; start++) {
    let hash = 0;
    for (let at = start; at < start + length; at++) hash = Math.imul(hash ^ (shapes[at] + 1), 0x01000193);
    starts.set(hash, starts.has(hash) ? -1 : start);
  }
  return starts;
}

function runsOf(partners: Int32Array, lengthOfB: number): Run[] {
  const runs: Run[] = [];
  for (let inA = 0, inB = 0; inA < partners.length || inB < lengthOfB;) {
    const start = inA;
    for (; partners[inA] === inB; inA++) inB++;
    const end = inA;
    while (partners[inA] === -1) inA++;
    const resumed = partners.at(inA) ?? lengthOfB;
    runs.push([end - start, inA - end, resumed - inB]);
    inB = resumed;
  }
  return runs;
}
