import { Glsl, Op } from '../../spirv/generated/enums';
import { allOnes, isList, scalarsOf, type TypedValue } from '../values/values';
import { allDefined, bitwise, signed, unsigned, type Operation, type OperationTable } from './operation';

function signedDivision(divide: (a: bigint, b: bigint) => bigint): Operation {
  return signed(([a, b], width) =>
    b === 0n || (b === -1n && a === -(1n << BigInt(width - 1))) ? undefined : divide(a, b),
  );
}

function shift(by: (base: bigint, amount: bigint, width: number) => bigint): Operation {
  return unsigned(([base, amount], width) => (amount < width ? by(base, amount, width) : undefined));
}

function fieldExtract(extend: (count: number, bits: bigint) => bigint): Operation {
  return unsigned(([base, offset, count], width) =>
    offset + count > width ? undefined : extend(Number(count), base >> offset),
  );
}

function fieldInsert([base, field, offset, count]: readonly bigint[], width: number): bigint | undefined {
  if (offset + count > width) return undefined;
  const mask = allOnes(Number(count)) << offset;
  return (base & ~mask) | ((field << offset) & mask);
}

/** An operation whose result is a struct of two members of the operands' type. */
function pair(first: Operation, second: Operation): Operation {
  return bitwise((type, operands) =>
    allDefined([first, second].map((half, i) => half.compute(type.parts[i], operands, []))),
  );
}

function binaryDigits(bits: bigint, width: number): string[] {
  return bits.toString(2).padStart(width, '0').split('');
}

/** -1 for zero. */
function highestBit(bits: bigint): bigint {
  return bits === 0n ? -1n : BigInt(bits.toString(2).length - 1);
}

function clamp([x, low, high]: readonly bigint[]): bigint | undefined {
  if (low > high) return undefined;
  return x < low ? low : x > high ? high : x;
}

/** The components of a dot product's operand, where a scalar packs four bytes. */
function factorsOf({ type, value }: TypedValue, isSigned: boolean): bigint[] {
  const bits = isList(value) ? (scalarsOf(value) as bigint[]) : [0n, 8n, 16n, 24n].map((at) => (value as bigint) >> at);
  const width = isList(value) ? type.width : 8;
  return bits.map((x) => (isSigned ? BigInt.asIntN(width, x) : BigInt.asUintN(width, x)));
}

function dot(isFirstSigned: boolean, isSecondSigned: boolean): Operation {
  return bitwise(({ width }, operands) => {
    const seconds = factorsOf(operands[1], isSecondSigned);
    const products = factorsOf(operands[0], isFirstSigned).map((x, i) => x * seconds[i]);
    const sum = products.reduce((total, x) => total + x);
    if (operands.length === 2) return BigInt.asUintN(width, sum);
    const high = allOnes(isFirstSigned ? width - 1 : width);
    const low = isFirstSigned ? ~high : 0n;
    // Only the final accumulation saturates. No other may overflow, in whatever order the device adds.
    const highest = products.reduce((total, x) => (x > 0n ? total + x : total), 0n);
    if (sum - highest < low || highest > high) return undefined;
    const start = operands[2].value as bigint;
    const total = sum + (isFirstSigned ? BigInt.asIntN(width, start) : start);
    return BigInt.asUintN(width, total < low ? low : total > high ? high : total);
  });
}

const add = unsigned(([a, b]) => a + b);
const subtract = unsigned(([a, b]) => a - b);
const multiply = unsigned(([a, b]) => a * b);
const highProduct = ([a, b]: readonly bigint[], width: number): bigint => (a * b) >> BigInt(width);
const least = ([a, b]: readonly bigint[]): bigint => (b < a ? b : a);
const greatest = ([a, b]: readonly bigint[]): bigint => (b > a ? b : a);

// prettier-ignore
export const INTEGER_OPERATIONS: OperationTable = [
  [Op.SNegate, unsigned(([a]) => -a)],
  [Op.IAdd, add],
  [Op.ISub, subtract],
  [Op.IMul, multiply],
  [Op.UDiv, unsigned(([a, b]) => (b === 0n ? undefined : a / b))],
  [Op.UMod, unsigned(([a, b]) => (b === 0n ? undefined : a % b))],
  [Op.SDiv, signedDivision((a, b) => a / b)],
  [Op.SRem, signedDivision((a, b) => a % b)],
  [Op.SMod, signedDivision((a, b) => ((a % b) + b) % b)],
  [Op.IAddCarry, pair(add, unsigned(([a, b], width) => (a + b) >> BigInt(width)))],
  [Op.ISubBorrow, pair(subtract, unsigned(([a, b]) => BigInt(a < b)))],
  [Op.UMulExtended, pair(multiply, unsigned(highProduct))],
  [Op.SMulExtended, pair(multiply, signed(highProduct))],
  [Op.SDot, dot(true, true)],
  [Op.UDot, dot(false, false)],
  [Op.SUDot, dot(true, false)],
  [Op.SDotAccSat, dot(true, true)],
  [Op.UDotAccSat, dot(false, false)],
  [Op.SUDotAccSat, dot(true, false)],

  [Op.ShiftLeftLogical, shift((base, amount) => base << amount)],
  [Op.ShiftRightLogical, shift((base, amount) => base >> amount)],
  [Op.ShiftRightArithmetic, shift((base, amount, width) => BigInt.asIntN(width, base) >> amount)],
  [Op.BitwiseOr, unsigned(([a, b]) => a | b)],
  [Op.BitwiseXor, unsigned(([a, b]) => a ^ b)],
  [Op.BitwiseAnd, unsigned(([a, b]) => a & b)],
  [Op.Not, unsigned(([a]) => ~a)],
  [Op.BitFieldInsert, unsigned(fieldInsert)],
  [Op.BitFieldSExtract, fieldExtract((count, bits) => BigInt.asIntN(count, bits))],
  [Op.BitFieldUExtract, fieldExtract((count, bits) => BigInt.asUintN(count, bits))],
  [Op.BitReverse, unsigned(([a], width) => BigInt(`0b${binaryDigits(a, width).reverse().join('')}`))],
  [Op.BitCount, unsigned(([a], width) => BigInt(binaryDigits(a, width).filter((digit) => digit === '1').length))],

  [Op.IEqual, unsigned(([a, b]) => a === b)],
  [Op.INotEqual, unsigned(([a, b]) => a !== b)],
  [Op.UGreaterThan, unsigned(([a, b]) => a > b)],
  [Op.SGreaterThan, signed(([a, b]) => a > b)],
  [Op.UGreaterThanEqual, unsigned(([a, b]) => a >= b)],
  [Op.SGreaterThanEqual, signed(([a, b]) => a >= b)],
  [Op.ULessThan, unsigned(([a, b]) => a < b)],
  [Op.SLessThan, signed(([a, b]) => a < b)],
  [Op.ULessThanEqual, unsigned(([a, b]) => a <= b)],
  [Op.SLessThanEqual, signed(([a, b]) => a <= b)],
];

export const GLSL_INTEGER_OPERATIONS: OperationTable = [
  [Glsl.SAbs, signed(([a]) => (a < 0n ? -a : a))],
  [Glsl.SSign, signed(([a]) => BigInt(a > 0n) - BigInt(a < 0n))],
  [Glsl.UMin, unsigned(least)],
  [Glsl.SMin, signed(least)],
  [Glsl.UMax, unsigned(greatest)],
  [Glsl.SMax, signed(greatest)],
  [Glsl.UClamp, unsigned(clamp)],
  [Glsl.SClamp, signed(clamp)],
  [Glsl.FindILsb, unsigned(([a]) => highestBit(a & -a))],
  [Glsl.FindUMsb, unsigned(([a]) => highestBit(a))],
  [Glsl.FindSMsb, signed(([a]) => highestBit(a < 0n ? ~a : a))],
];
