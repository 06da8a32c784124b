import { decodeFloat, encodeFloat, roundFloat } from '../values/floats';
import { isList, scalarsOf, Shape, type TypedValue, type Value, type ValueType } from '../values/values';

/** How far the float environment bears on an operation. */
export enum Accuracy {
  /** It moves bits or works on integers. */
  Bitwise,
  /** It reads floats, and its result needs no rounding. */
  Exact,
  /** It rounds once, correctly. */
  Rounded,
  /** It rounds several times, or a device may come out a little differently. */
  Approximate,
}

/** Gives undefined where SPIR-V leaves the result undefined or to the device. */
export type Compute = (
  type: ValueType,
  operands: readonly TypedValue[],
  literals: readonly number[],
) => Value | undefined;

type OfScalars = (
  scalars: readonly bigint[],
  operands: readonly { readonly type: ValueType }[],
  type: ValueType,
) => Value | undefined;

export interface Operation {
  readonly accuracy: Accuracy;
  readonly compute: Compute;
  /** Where each component of the result depends only on that component of the operands: what gives one. */
  readonly ofScalars?: OfScalars;
}

export type OperationTable = readonly (readonly [code: number, operation: Operation])[];

export type Round = (value: number) => number;

const ROUNDINGS: Readonly<Record<number, Round>> = { 16: (x) => roundFloat(x, 16), 32: Math.fround, 64: (x) => x };

export function bitwise(compute: Compute): Operation {
  return { accuracy: Accuracy.Bitwise, compute };
}

/** The parts, unless one is undefined. */
export function allDefined<T>(parts: readonly (T | undefined)[]): readonly T[] | undefined {
  return parts.includes(undefined) ? undefined : (parts as readonly T[]);
}

/** Applies a function of numbers to each component. A scalar operand stands for itself in every component. */
export function perComponent(accuracy: Accuracy, ofScalars: OfScalars): Operation {
  const apply = (type: ValueType, values: readonly Value[], operands: readonly TypedValue[]): Value | undefined => {
    if (type.shape === Shape.Scalar) return ofScalars(values as readonly bigint[], operands, type);
    const parts: (Value | undefined)[] = [];
    for (let i = 0; i < (type.count ?? 0); i++) {
      const components = values.map((value) => (isList(value) ? value[i] : value));
      parts.push(apply(type.parts[0], components, operands));
    }
    return allDefined(parts);
  };
  const valueOf = ({ value }: TypedValue): Value => value;
  return { accuracy, ofScalars, compute: (type, operands) => apply(type, operands.map(valueOf), operands) };
}

/** `width` is that of the first operand. A numeric result wraps to the result type. */
type OfIntegers = (operands: readonly bigint[], width: number) => bigint | boolean | undefined;

export function unsigned(ofIntegers: OfIntegers): Operation {
  return perComponent(Accuracy.Bitwise, (bits, operands, type) => {
    const result = ofIntegers(bits, operands[0].type.width);
    return typeof result === 'bigint' ? BigInt.asUintN(type.width, result) : result;
  });
}

export function signed(ofIntegers: OfIntegers): Operation {
  const extend = (bits: readonly bigint[], width: number): bigint[] => bits.map((x) => BigInt.asIntN(width, x));
  return unsigned((bits, width) => ofIntegers(extend(bits, width), width));
}

/** The result is rounded to its type; `round` is for the steps before the last. */
export function float(
  accuracy: Accuracy,
  ofFloats: (operands: readonly number[], round: Round) => number | boolean | undefined,
): Operation {
  return perComponent(accuracy, (bits, operands, type) => {
    const numbers: number[] = [];
    for (let i = 0; i < bits.length; i++) numbers.push(decodeFloat(bits[i], operands[i].type.width));
    const result = ofFloats(numbers, ROUNDINGS[type.width]);
    return typeof result === 'number' ? encodeFloat(result, type.width) : result;
  });
}

export type Vector = readonly number[];
export type Matrix = readonly Vector[];
type Numbers = number | Vector | Matrix;

/** An operation on whole float matrices. A vector operand arrives as one column, and a scalar as a column of one. */
export function onMatrices(ofMatrices: (operands: readonly Matrix[], round: Round) => Numbers | undefined): Operation {
  const decode = ({ type, value }: TypedValue): Matrix =>
    (type.shape === Shape.Matrix ? (value as readonly Value[]) : [value]).map((column) =>
      scalarsOf(column).map((bits) => decodeFloat(bits as bigint, type.width)),
    );
  const encode = (numbers: Numbers, width: number): Value =>
    typeof numbers === 'number' ? encodeFloat(numbers, width) : numbers.map((part) => encode(part, width));
  return {
    accuracy: Accuracy.Approximate,
    compute(type, operands) {
      const result = ofMatrices(operands.map(decode), ROUNDINGS[type.width]);
      if (result === undefined) return undefined;
      const value = encode(result, type.width);
      return type.shape === Shape.Scalar && isList(value) ? value[0] : value;
    },
  };
}

export function onVectors(ofVectors: (operands: readonly Vector[], round: Round) => Numbers | undefined): Operation {
  const firstColumn = (columns: Matrix): Vector => columns[0];
  return onMatrices((operands, round) => ofVectors(operands.map(firstColumn), round));
}
