import { Op } from '../spirv/generated/enums';
import { isTerminator } from '../spirv/opcodes';
import type { Matcher } from './matcher';

/** The order-keeping pairs with the greatest sum of similarities. */
export function pairBySimilarity(matcher: Matcher, inA: readonly number[], inB: readonly number[]): void {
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
  for (let i = 0, j = 0; best[i * width + j] > 0;) {
    const at = i * width + j;
    if (best[at] === best[at + width]) i++;
    else if (best[at] === best[at + 1]) j++;
    else matcher.pair(inA[i++], inB[j++]);
  }
}

/** Only the first words count, so that a huge instruction costs no more than a small one. */
const COMPARED_WORDS = 12;

/** 0 if one cannot be read as a changed form of the other. */
function similarity(matcher: Matcher, inA: number, inB: number, isAlone: boolean): number {
  const { a, b } = matcher;
  const opA: Op = a.ops[inA];
  const opB: Op = b.ops[inB];
  if (!matcher.mayPair(inA, inB)) return 0;
  if (opA === opB) {
    const equal = equalOperands(matcher, inA, inB);
    return equal > 0 || opA === Op.Label || isTerminator(opA) || isAlone ? 2 + equal : 0;
  }
  if (isTerminator(opA) || isTerminator(opB)) return Number(isTerminator(opA) && isTerminator(opB));
  if (opA === Op.Label || opB === Op.Label || !a.ids[inA] !== !b.ids[inB] || matcher.lastingIds) return 0;
  const equal = equalOperands(matcher, inA, inB);
  return isAlone || equal >= 2 ? Math.max(equal, 1) : 0;
}

/** Counts those that are the same, or would be if two free nodes of one kind were paired. */
function equalOperands(matcher: Matcher, inA: number, inB: number): number {
  const { a, b, toB } = matcher;
  const startA = a.starts[inA];
  const startB = b.starts[inB];
  const length = Math.min(a.starts[inA + 1] - startA, b.starts[inB + 1] - startB, COMPARED_WORDS);
  let equal = 0;
  for (let index = 1; index < length; index++) {
    const refA = a.refs[startA + index];
    const refB = b.refs[startB + index];
    const couldBeSame =
      refA <= 0 || refB <= 0
        ? matcher.isSameWord(startA + index, startB + index)
        : toB[refA] === refB || (refA !== inA && a.ops[refA] === b.ops[refB] && matcher.mayPair(refA, refB));
    if (couldBeSame) equal++;
  }
  return equal;
}
