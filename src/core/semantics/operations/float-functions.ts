import { Glsl } from '../../spirv/generated/enums';
import { decodeFloat, encodeFloat, exponentOf, roundHalfToEven, signBit, smallestNormal } from '../values/floats';
import {
  Accuracy,
  allDefined,
  float,
  perComponent,
  type Operation,
  type OperationTable,
  type Round,
} from './operation';

function exact(ofFloat: (x: number) => number | undefined): Operation {
  return float(Accuracy.Exact, ([x]) => ofFloat(x));
}

function approximate(ofFloat: (x: number) => number, isInDomain: (x: number) => boolean = () => true): Operation {
  return float(Accuracy.Approximate, ([x]) => (isInDomain(x) ? ofFloat(x) : undefined));
}

function withoutNaN(ofFloats: (operands: readonly number[]) => number | undefined): Operation {
  return float(Accuracy.Exact, (operands) => (operands.includes(NaN) ? undefined : ofFloats(operands)));
}

const isBelow = (a: number, b: number): boolean => a < b || (Object.is(a, -0) && Object.is(b, 0));

/** These three pass over a NaN, and take -0 to be less than +0. */
const least = ([a, b]: readonly number[]): number => (isBelow(b, a) || Number.isNaN(a) ? b : a);
const greatest = ([a, b]: readonly number[]): number => (isBelow(a, b) || Number.isNaN(a) ? b : a);
const clamp = ([x, low, high]: readonly number[]): number | undefined =>
  low > high ? undefined : least([greatest([x, low]), high]);

function smoothStep([low, high, x]: readonly number[], round: Round): number | undefined {
  if (!(low < high) || Number.isNaN(x)) return undefined;
  const t = Math.min(Math.max(round(round(x - low) / round(high - low)), 0), 1);
  return round(t * t) * round(3 - 2 * t);
}

/** Up in two steps, because the power alone can be too large for a double. Down in one, so that it rounds once. */
function scale(x: number, exponent: number): number {
  const half = Math.max(exponent >> 1, 0);
  return x * 2 ** half * 2 ** (exponent - half);
}

const loadExponent = perComponent(Accuracy.Approximate, ([bits, exponentBits], operands, { width }) => {
  const exponent = Number(BigInt.asIntN(operands[1].type.width, exponentBits));
  const lowest = exponentOf(smallestNormal(width));
  if (exponent < lowest || exponent > 2 - lowest) return undefined;
  const result = encodeFloat(scale(decodeFloat(bits, width), exponent), width);
  return Number.isFinite(decodeFloat(result, width)) ? result : undefined;
});

const binaryExponent = (x: number): number => (x === 0 ? 0 : exponentOf(x) + 1);

const frexpExponent = perComponent(Accuracy.Exact, ([bits], [{ type }], { width }) =>
  BigInt.asUintN(width, BigInt(binaryExponent(decodeFloat(bits, type.width)))),
);

function structOf(...members: Operation[]): Operation {
  return {
    accuracy: Accuracy.Exact,
    compute: (type, operands) => allDefined(members.map((member, i) => member.compute(type.parts[i], operands, []))),
  };
}

const isPositive = (x: number): boolean => x > 0;
const isWithinOne = (x: number): boolean => Math.abs(x) <= 1;

// prettier-ignore
export const GLSL_FLOAT_OPERATIONS: OperationTable = [
  // The device chooses which way a half goes.
  [Glsl.Round, exact((x) => (Math.abs(x % 1) === 0.5 ? undefined : Math.round(x)))],
  [Glsl.RoundEven, exact(roundHalfToEven)],
  [Glsl.Trunc, exact(Math.trunc)],
  [Glsl.Floor, exact(Math.floor)],
  [Glsl.Ceil, exact(Math.ceil)],
  [Glsl.FAbs, perComponent(Accuracy.Exact, ([x], _, { width }) => x & ~signBit(width))],
  [Glsl.FSign, withoutNaN(([x]) => Math.sign(x))],
  [Glsl.Fract, float(Accuracy.Rounded, ([x]) => x - Math.floor(x))],
  [Glsl.ModfStruct, structOf(exact((x) => (Math.abs(x) === Infinity ? 1 / x : x % 1)), exact(Math.trunc))],
  [Glsl.FrexpStruct, structOf(exact((x) => (Number.isFinite(x) ? scale(x, -binaryExponent(x)) : undefined)), frexpExponent)],
  [Glsl.Ldexp, loadExponent],

  [Glsl.Radians, approximate((x) => x * (Math.PI / 180))],
  [Glsl.Degrees, approximate((x) => x * (180 / Math.PI))],
  [Glsl.Sin, approximate(Math.sin)],
  [Glsl.Cos, approximate(Math.cos)],
  [Glsl.Tan, approximate(Math.tan)],
  [Glsl.Asin, approximate(Math.asin, isWithinOne)],
  [Glsl.Acos, approximate(Math.acos, isWithinOne)],
  [Glsl.Atan, approximate(Math.atan)],
  [Glsl.Sinh, approximate(Math.sinh)],
  [Glsl.Cosh, approximate(Math.cosh)],
  [Glsl.Tanh, approximate(Math.tanh)],
  [Glsl.Asinh, approximate(Math.asinh)],
  [Glsl.Acosh, approximate(Math.acosh, (x) => x >= 1)],
  [Glsl.Atanh, approximate(Math.atanh, (x) => Math.abs(x) < 1)],
  [Glsl.Atan2, float(Accuracy.Approximate, ([y, x]) => (x === 0 && y === 0 ? undefined : Math.atan2(y, x)))],
  [Glsl.Pow, float(Accuracy.Approximate, ([x, y]) => (x > 0 || (x === 0 && y > 0) ? x ** y : undefined))],
  [Glsl.Exp, approximate(Math.exp)],
  [Glsl.Exp2, approximate((x) => 2 ** x)],
  [Glsl.Log, approximate(Math.log, isPositive)],
  [Glsl.Log2, approximate(Math.log2, isPositive)],
  [Glsl.Sqrt, approximate(Math.sqrt, (x) => x >= 0)],
  [Glsl.InverseSqrt, approximate((x) => 1 / Math.sqrt(x), isPositive)],

  [Glsl.FMin, withoutNaN(least)],
  [Glsl.FMax, withoutNaN(greatest)],
  [Glsl.FClamp, withoutNaN(clamp)],
  [Glsl.NMin, float(Accuracy.Exact, least)],
  [Glsl.NMax, float(Accuracy.Exact, greatest)],
  [Glsl.NClamp, float(Accuracy.Exact, clamp)],
  [Glsl.Step, withoutNaN(([edge, x]) => (x < edge ? 0 : 1))],
  [Glsl.SmoothStep, float(Accuracy.Approximate, smoothStep)],
  [Glsl.FMix, float(Accuracy.Approximate, ([x, y, a], round) => round(x * round(1 - a)) + round(y * a))],
  [Glsl.Fma, float(Accuracy.Approximate, ([a, b, c], round) => round(a * b) + c)],
];
