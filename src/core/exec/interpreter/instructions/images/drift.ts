// How far the result of an operation on a bound image can move, where a legal optimization may have moved its operands.
import { Domain } from '../../../../semantics/values/values';
import { componentOf, type DataType } from '../../../shader/types';
import { TEXEL } from '../../../textures/image-view';
import type { Invocation } from '../../state/invocation';
import { build, Estimate, floatOf, leavesOf, type Datum, type Plain } from '../../state/values';
import { lastTexel } from './bound';

const EPSILON = 2 ** -23;

/** A larger move of a result, relative to 1 or its size, is a step: another texel, level or side of a comparison. */
const LARGEST_SLIDE = 0.01;

/** A float operand, and the least and the most that it could be. */
export interface Span {
  readonly value: number;
  readonly low: number;
  readonly high: number;
}

export function spanAround(value: number, error = 0): Span {
  return error === 0 ? { value, low: value, high: value } : { value, low: value - error, high: value + error };
}

export function spanOf(scalar: Plain | Estimate, width: number): Span {
  return spanAround(floatOf(scalar, width), scalar instanceof Estimate ? scalar.error : 0);
}

export function errorOf({ value, low, high }: Span): number {
  return Object.is(low, high) ? 0 : Math.max(value - low, high - value);
}

/** The result of one more operation of 32 bits on operands whose errors add up to `error`. */
export function rounded(value: number, error: number): Span {
  return spanAround(Math.fround(value), error === 0 ? 0 : error + EPSILON * Math.abs(value));
}

export function quotientOf(dividend: Span, divisor: Span): Span {
  const [value, above, below] = [dividend.value / divisor.value, errorOf(dividend), errorOf(divisor)];
  if (above + below === 0) return rounded(value, 0);
  return rounded(value, (above + Math.abs(value) * below) / Math.max(Math.abs(divisor.value) - below, 0));
}

/** Each combination of the ends of some spans. */
export function cornersOf(spans: readonly Span[]): number[][] {
  return spans.reduce<number[][]>(
    (corners, { low, high }) =>
      corners.flatMap((corner) => (Object.is(low, high) ? [low] : [low, high]).map((end) => [...corner, end])),
    [[]],
  );
}

interface Drift {
  /** Whether the operands move so little that the result at their ends tells how far it can move. */
  readonly isNarrow: () => boolean;
  /** Whether the result slides with them, where otherwise it only steps. */
  readonly slides: boolean;
}

/** The result that `operate` leaves in TEXEL. Where its operands may have moved, it is an estimate or a close call. */
export function withDrift(
  type: DataType,
  operands: readonly Span[],
  operate: (numbers: readonly number[]) => void,
  { isNarrow, slides }: Drift,
  { estimator }: Invocation,
): Datum {
  const values = operands.map(({ value }) => value);
  operate(values);
  const result = lastTexel(type);
  if (!estimator || operands.every((operand) => errorOf(operand) === 0)) return result;
  if (!isNarrow()) return estimator.doubt(result, type, values);
  const middle = [...TEXEL.subarray(0, type.scalars)];
  const moves = middle.map(() => 0);
  for (const corner of cornersOf(operands)) {
    operate(corner);
    middle.forEach((value, i) => {
      if (!Object.is(value, TEXEL[i])) moves[i] = Math.max(moves[i], Math.abs(TEXEL[i] - value));
    });
  }
  const isFloat = componentOf(type).domain === Domain.Float;
  if (!(slides && isFloat) && moves.every((move) => move === 0)) return result;
  if (!isFloat || middle.some((value, i) => !(moves[i] / Math.max(Math.abs(value), 1) <= LARGEST_SLIDE)))
    return estimator.doubt(result, type, values);
  const leaves = leavesOf(result) as bigint[];
  // Twice the move covers a bend between the ends, at the middle of a texel.
  return build(type, ({ width }, i) =>
    Number.isFinite(middle[i])
      ? estimator.near(leaves[i], width, 2 * moves[i] + (width < 32 ? 2 ** -10 : EPSILON) * Math.abs(middle[i]))
      : leaves[i],
  );
}
