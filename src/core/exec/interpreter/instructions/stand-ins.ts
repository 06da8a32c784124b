// SPIR-V leaves a float function undefined outside its domain, yet a device gives something, and mostly a NaN.
// Someone who hunts that NaN needs to see it. No verdict may rest on these results, and no pass folds to them.
import { adjugate } from '../../../semantics/operations/geometry';
import { Accuracy, float, onMatrices, onVectors, type Operation } from '../../../semantics/operations/operation';
import { Glsl, Op } from '../../../spirv/generated/enums';
import { formatValue } from '../state/format';
import type { Computation } from '../state/rounding';
import type { NoteStandIn } from '../state/site';
import { floatOf, leavesOf, type Datum, type Plain } from '../state/values';

type StandIn = readonly [name: string, operation: Operation];

const of = (ofFloats: (...operands: number[]) => number): Operation =>
  float(Accuracy.Approximate, (operands) => ofFloats(...operands));

const NOT_A_NUMBER = of(() => NaN);
const clamp = (x: number, low: number, high: number): number => Math.min(Math.max(x, low), high);

function smoothStep(low: number, high: number, x: number): number {
  const t = clamp((x - low) / (high - low), 0, 1);
  return t * t * (3 - 2 * t);
}

/** These may give another operand in place of a NaN. The NaN stands in, so that what is unsafe never looks safe. */
const MAY_DROP_NAN: ReadonlyMap<Glsl | undefined, StandIn> = new Map([
  [Glsl.FMin, ['min', of(Math.min)]],
  [Glsl.FMax, ['max', of(Math.max)]],
  [Glsl.FClamp, ['clamp', of(clamp)]],
  [Glsl.SmoothStep, ['smoothstep', of(smoothStep)]],
]);

const GLSL: ReadonlyMap<Glsl | undefined, StandIn> = new Map([
  ...MAY_DROP_NAN,
  [Glsl.Sqrt, ['sqrt', NOT_A_NUMBER]],
  [Glsl.InverseSqrt, ['inversesqrt', of((x) => 1 / Math.sqrt(x))]],
  [Glsl.Log, ['log', of(Math.log)]],
  [Glsl.Log2, ['log2', of(Math.log2)]],
  // As devices compute it, so a negative base gives NaN even for a whole exponent.
  [Glsl.Pow, ['pow', of((x, y) => 2 ** (y * Math.log2(x)))]],
  [Glsl.Asin, ['asin', NOT_A_NUMBER]],
  [Glsl.Acos, ['acos', NOT_A_NUMBER]],
  [Glsl.Acosh, ['acosh', NOT_A_NUMBER]],
  [Glsl.Atanh, ['atanh', of(Math.atanh)]],
  [Glsl.Atan2, ['atan2', NOT_A_NUMBER]],
  [Glsl.Normalize, ['normalize', onVectors(([vector]) => vector.map((x) => x / 0))]],
  [
    Glsl.MatrixInverse,
    ['inverse', onMatrices(([matrix], round) => adjugate(matrix, round).map((line) => line.map((x) => x / 0)))],
  ],
]);

const CORE: ReadonlyMap<Op, StandIn> = new Map([
  [Op.FMod, ['mod', NOT_A_NUMBER]],
  [Op.FRem, ['rem', NOT_A_NUMBER]],
]);

/** For plain operands on which the computation is undefined. Undefined if nothing stands in for its result. */
export function standIn(computation: Computation, values: readonly Datum[], note: NoteStandIn): Datum | undefined {
  const { op, glsl, type, operandTypes } = computation;
  const operands = values.map((value, i) => ({ type: operandTypes[i], value: value as Plain }));
  const [name, operation] = GLSL.get(glsl) ?? CORE.get(op) ?? [];
  const result = operation?.compute(type, operands, []) as Datum | undefined;
  if (result === undefined) return undefined;
  const takesNaN = leavesOf(values).some((leaf) => Number.isNaN(floatOf(leaf as Plain, type.width)));
  // What only hands a NaN on is not to blame for it.
  if (takesNaN && !MAY_DROP_NAN.has(glsl)) return result;
  note(() => {
    const call = `${name}(${values.map((value, i) => formatValue(value, operandTypes[i])).join(', ')})`;
    return `${call} is ${takesNaN ? 'left to the device' : 'undefined'}, and taken as ${formatValue(result, type)}`;
  });
  return result;
}
