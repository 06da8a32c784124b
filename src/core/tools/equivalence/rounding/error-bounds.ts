// How far the result of one float operation can be from what exact arithmetic on exact operands would give. Every
// legal rewrite keeps that ideal value, so the intervals of two equivalent modules overlap.
import { computePlain } from '../../../exec/interpreter/instructions/evaluate';
import type { Computation } from '../../../exec/interpreter/state/rounding';
import {
  floatOf,
  leavesOf,
  mapLeaves,
  typedLeavesOf,
  type Datum,
  type Plain,
} from '../../../exec/interpreter/state/values';
import { componentOf, F64, type DataType } from '../../../exec/shader/types';
import { coreOperation } from '../../../semantics/constants/evaluator';
import { Accuracy } from '../../../semantics/operations/operation';
import { encodeFloat, exponentOf, roundFloat, smallestNormal } from '../../../semantics/values/floats';
import { Domain, Shape } from '../../../semantics/values/values';
import { Glsl, Op } from '../../../spirv/generated/enums';

/** One scalar among the operands. */
export interface Term {
  readonly operand: number;
  readonly bits: Plain;
  /** 0 for what is no float. */
  readonly width: number;
  readonly value: number;
  /** What rounding could have added, even where none was needed so far. */
  readonly radius: number;
  /** 0 where the value is exact. */
  readonly error: number;
  /** Whether it is a zero that could have come out with the other sign. */
  readonly isLooseZero: boolean;
}

/** For each scalar of the result. Undefined if the result could be far off, as at a step or a pole. */
export type Bounds = { readonly radii: readonly number[]; readonly isExact: boolean } | undefined;

const SUMS: readonly Op[] = [Op.FAdd, Op.FSub];
const PRODUCTS: readonly Op[] = [
  ...[Op.FMul, Op.VectorTimesScalar, Op.MatrixTimesScalar, Op.OuterProduct],
  ...[Op.Dot, Op.VectorTimesMatrix, Op.MatrixTimesVector, Op.MatrixTimesMatrix],
];

const STAIRS: readonly unknown[] = [
  Glsl.Round,
  Glsl.RoundEven,
  Glsl.Trunc,
  Glsl.Floor,
  Glsl.Ceil,
  Glsl.FSign,
  Glsl.Step,
  Glsl.ModfStruct,
];
const WITH_POLES: readonly unknown[] = [
  ...[Glsl.Tan, Glsl.Atan2, Glsl.Normalize, Glsl.MatrixInverse, Glsl.FaceForward, Glsl.Refract, Glsl.FrexpStruct],
];
/** These round several times inside, and may cancel there. */
const FORMULAS: readonly unknown[] = [
  Glsl.FMix,
  Glsl.SmoothStep,
  Glsl.Distance,
  Glsl.Cross,
  Glsl.Reflect,
  Glsl.Refract,
  Glsl.Determinant,
  Glsl.MatrixInverse,
];

/** In units of `epsilonOf`, for a function that a device or a constant folder only approximates. */
const FUNCTION_ERROR = 4;

/** The distance from 1 to the next float: twice the error of one rounding, which covers every rounding mode. */
export function epsilonOf(width: number): number {
  return width === 16 ? 2 ** -10 : width === 32 ? 2 ** -23 : 2 ** -52;
}

/** The value of the lowest bit that is set. */
function grainOf(value: number): number {
  if (value === 0 || !Number.isFinite(value)) return Infinity;
  const bits = encodeFloat(value, 64) | (1n << 52n);
  return 2 ** (exponentOf(value) - 52) * Number(bits & -bits);
}

/** A denormal may be flushed. */
function underflowOf(magnitude: number, width: number): number {
  return magnitude > 0 && magnitude < smallestNormal(width) ? smallestNormal(width) : 0;
}

export function boundsOf(
  computation: Computation,
  operands: readonly Datum[],
  terms: readonly Term[],
  result: Datum,
): Bounds {
  const { op, glsl, type } = computation;
  if (op === Op.FNegate) return { radii: [terms[0].radius], isExact: terms[0].error === 0 };
  if (SUMS.includes(op) || PRODUCTS.includes(op) || glsl === Glsl.Fma)
    return ofPolynomial(computation, operands, terms);
  if (op === Op.FDiv) return ofQuotient(computation, terms, floatOf(result as Plain, type.width));
  if (op >= Op.FOrdEqual && op <= Op.FUnordGreaterThanEqual) {
    const reach = terms[0].error + terms[1].error;
    return reach > 0 && Math.abs(terms[0].value - terms[1].value) <= reach ? undefined : { radii: [0], isExact: true };
  }
  if (glsl === Glsl.Sin || glsl === Glsl.Cos) {
    const own = FUNCTION_ERROR * epsilonOf(type.width) * Math.abs(floatOf(result as Plain, type.width));
    return { radii: [Math.min(terms[0].error + own, 2)], isExact: false };
  }
  return byProbing(computation, operands, terms, result);
}

function widened(type: DataType): DataType {
  return type.shape === Shape.Scalar ? F64 : { ...type, width: 64, parts: type.parts.map(widened) };
}

/** The same sum of products, over what `measure` gives for each term. */
function measured(
  computation: Computation,
  operands: readonly Datum[],
  terms: readonly Term[],
  measure: (term: Term) => number,
): number[] {
  const { op, glsl, type, operandTypes } = computation;
  const [a, b, c] = terms.map(measure);
  if (SUMS.includes(op)) return [a + b];
  if (glsl === Glsl.Fma) return [a * b + c];
  if (terms.length === 2) return [a * b];
  let next = 0;
  const values = operands.map((operand) => mapLeaves(operand, () => encodeFloat(measure(terms[next++]), 64)));
  const wide = {
    ...computation,
    operation: coreOperation(op)!,
    type: widened(type),
    operandTypes: operandTypes.map(widened),
  };
  return leavesOf(computePlain(wide, values)!).map((bits) => floatOf(bits as Plain, 64));
}

/** The error goes by the size of the terms, not of the sum: another order may round before they cancel. */
function ofPolynomial(computation: Computation, operands: readonly Datum[], terms: readonly Term[]): Bounds {
  const { op, glsl, type, operandTypes } = computation;
  const least = measured(computation, operands, terms, ({ value }) => Math.abs(value));
  const most = measured(computation, operands, terms, ({ value, radius }) => Math.abs(value) + radius);
  const roundings = terms.length === 2 ? 1 : Math.max(operandTypes[0].count ?? 2, 2);
  const radii = most.map(
    (size, i) => size - least[i] + roundings * epsilonOf(type.width) * size + underflowOf(size, type.width),
  );
  const [a, b, c] = [0, 1, 2].map((operand) =>
    Math.min(...terms.filter((term) => term.operand === operand).map(({ value }) => grainOf(value))),
  );
  const grain = SUMS.includes(op) ? Math.min(a, b) : Math.min(a * b, glsl === Glsl.Fma ? c : Infinity);
  return { radii, isExact: terms.every(({ error }) => error === 0) && radii.every((radius) => radius < grain) };
}

function ofQuotient({ type: { width }, isPrecise }: Computation, [a, b]: readonly Term[], quotient: number): Bounds {
  const room = Math.abs(b.value) - b.radius;
  if (room <= 0)
    return b.error > 0
      ? undefined
      : { radii: [FUNCTION_ERROR * epsilonOf(width) * Math.abs(quotient)], isExact: false };
  const size = Math.abs(quotient);
  const radius =
    (a.radius + size * b.radius) / room +
    FUNCTION_ERROR * epsilonOf(width) * size +
    underflowOf(Math.abs(a.value / b.value), width);
  const isEven = a.value === 0 || grainOf(quotient) * grainOf(b.value) === grainOf(a.value);
  const isWhole = a.error + b.error === 0 && isEven && quotient * b.value === a.value && radius < grainOf(quotient);
  // A precise product with a rounded reciprocal has no error of its own to excuse it.
  return {
    radii: [radius],
    isExact: isWhole && (!isPrecise || a.value === 0 || grainOf(b.value) === Math.abs(b.value)),
  };
}

/** The results with one term at either end of its interval. */
export function probe(
  computation: Computation,
  operands: readonly Datum[],
  terms: readonly Term[],
  index: number,
  reach: number,
): (Datum | undefined)[] {
  const { value, width } = terms[index];
  const outward = reach > 0 ? Math.max(reach, Math.abs(value) * epsilonOf(width)) : 0;
  return (reach > 0 ? [value - outward, value + outward] : [-0, 0]).map((end) => {
    let next = 0;
    const moved = operands.map((operand) =>
      mapLeaves(operand, (leaf) => (next++ === index ? encodeFloat(end, width) : leaf)),
    );
    return computePlain(computation, moved);
  });
}

/** Moves each operand through its interval and watches the result. */
function byProbing(
  computation: Computation,
  operands: readonly Datum[],
  terms: readonly Term[],
  result: Datum,
): Bounds {
  const { op, glsl, type, operation } = computation;
  const leaves = typedLeavesOf(type, result).map((leaf) => ({
    bits: leaf.value,
    width: leaf.type.domain === Domain.Float ? leaf.type.width : 0,
    value: leaf.type.domain === Domain.Float ? floatOf(leaf.value as Plain, leaf.type.width) : 0,
  }));
  const period = glsl === Glsl.Fract ? 1 : op === Op.FMod || op === Op.FRem ? Math.abs(terms[1].value) : undefined;
  // Two operands can cross a step together where neither does alone.
  const stretch = glsl === Glsl.Step || (period !== undefined && terms.length > 1) ? 2 : 1;
  const moves = leaves.map(() => 0);
  for (const [index, { width, value, error, isLooseZero }] of terms.entries()) {
    if (!width || !Number.isFinite(value)) continue;
    const reach = error * stretch + (FORMULAS.includes(glsl) ? 2 * epsilonOf(width) * Math.abs(value) : 0);
    if (reach === 0 && !isLooseZero) continue;
    if (period !== undefined && reach * Math.max(1, index * Math.abs(terms[0].value / period)) > period / 8)
      return undefined;
    const ends = probe(computation, operands, terms, index, reach).map((end) =>
      end === undefined ? undefined : leavesOf(end),
    );
    for (const [i, leaf] of leaves.entries()) {
      const distances = ends.map((end) => {
        if (end?.[i] === leaf.bits) return 0;
        return end && leaf.width ? Math.abs(floatOf(end[i] as Plain, leaf.width) - leaf.value) : Infinity;
      });
      moves[i] += Math.max(...distances);
    }
  }
  const move = Math.max(...moves);
  const size = Math.max(...leaves.map(({ value }) => (Number.isFinite(value) ? Math.abs(value) : 0)));
  const scale = glsl === Glsl.Tan || glsl === Glsl.Atan2 ? Math.max(size, 1) : size;
  const limit = period !== undefined ? period / 4 : WITH_POLES.includes(glsl) ? scale / 4 : Number.MAX_VALUE;
  const steps = glsl === Glsl.ModfStruct ? Math.max(...moves.slice(moves.length / 2)) : move;
  if (!(move <= limit) || (STAIRS.includes(glsl) && steps > 0)) return undefined;

  const { width } = componentOf(type.shape === Shape.Struct ? type.parts[0] : type);
  const isRounded = op === Op.FConvert ? roundFloat(terms[0].value, width) !== terms[0].value || move > 0 : move > 0;
  const units =
    operation.accuracy === Accuracy.Approximate && period === undefined
      ? FUNCTION_ERROR
      : Number(operation.accuracy !== Accuracy.Exact && isRounded);
  const own = units * epsilonOf(width) * size + (units > 0 ? underflowOf(size, width) : 0);
  return { radii: leaves.map((leaf, i) => (leaf.width ? moves[i] + own : 0)), isExact: move + own === 0 };
}
