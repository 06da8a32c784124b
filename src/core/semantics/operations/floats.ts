import { Op } from '../../spirv/generated/enums';
import { decodeFloat, isNormal, signBit } from '../values/floats';
import { Accuracy, float, perComponent, type Operation, type OperationTable } from './operation';

function comparisons(ordered: Op, unordered: Op, holds: (a: number, b: number) => boolean): OperationTable {
  const compare = (ifUnordered: boolean): Operation =>
    float(Accuracy.Exact, ([a, b]) => (Number.isNaN(a) || Number.isNaN(b) ? ifUnordered : holds(a, b)));
  return [
    [ordered, compare(false)],
    [unordered, compare(true)],
  ];
}

function remainder([a, b]: readonly number[]): number | undefined {
  return b === 0 ? undefined : a % b;
}

/** Takes the sign of the divisor. */
function modulo([a, b]: readonly number[]): number | undefined {
  const rest = remainder([a, b]);
  if (rest === 0) return b < 0 ? -0 : 0;
  return rest !== undefined && rest < 0 !== b < 0 ? rest + b : rest;
}

const multiply = float(Accuracy.Rounded, ([a, b]) => a * b);

// prettier-ignore
export const FLOAT_OPERATIONS: OperationTable = [
  [Op.FNegate, perComponent(Accuracy.Exact, ([a], _, { width }) => a ^ signBit(width))],
  [Op.FAdd, float(Accuracy.Rounded, ([a, b]) => a + b)],
  [Op.FSub, float(Accuracy.Rounded, ([a, b]) => a - b)],
  [Op.FMul, multiply],
  [Op.VectorTimesScalar, multiply],
  [Op.MatrixTimesScalar, multiply],
  [Op.FDiv, float(Accuracy.Rounded, ([a, b]) => a / b)],
  [Op.FRem, float(Accuracy.Approximate, remainder)],
  [Op.FMod, float(Accuracy.Approximate, modulo)],

  [Op.IsNan, float(Accuracy.Exact, ([a]) => Number.isNaN(a))],
  [Op.IsInf, float(Accuracy.Exact, ([a]) => Math.abs(a) === Infinity)],
  [Op.IsFinite, float(Accuracy.Exact, ([a]) => Number.isFinite(a))],
  [Op.IsNormal, perComponent(Accuracy.Exact, ([a], [{ type }]) => isNormal(decodeFloat(a, type.width), type.width))],
  [Op.SignBitSet, perComponent(Accuracy.Exact, ([a], [{ type }]) => a >= signBit(type.width))],
  [Op.LessOrGreater, float(Accuracy.Exact, ([a, b]) => a < b || a > b)],
  [Op.Ordered, float(Accuracy.Exact, (operands) => !operands.includes(NaN))],
  [Op.Unordered, float(Accuracy.Exact, (operands) => operands.includes(NaN))],
  ...comparisons(Op.FOrdEqual, Op.FUnordEqual, (a, b) => a === b),
  ...comparisons(Op.FOrdNotEqual, Op.FUnordNotEqual, (a, b) => a !== b),
  ...comparisons(Op.FOrdLessThan, Op.FUnordLessThan, (a, b) => a < b),
  ...comparisons(Op.FOrdGreaterThan, Op.FUnordGreaterThan, (a, b) => a > b),
  ...comparisons(Op.FOrdLessThanEqual, Op.FUnordLessThanEqual, (a, b) => a <= b),
  ...comparisons(Op.FOrdGreaterThanEqual, Op.FUnordGreaterThanEqual, (a, b) => a >= b),
];
