import { Glsl, Op } from '../../spirv/generated/enums';
import { decodeFloat, encodeFloat, isDenormal, roundFloat, roundHalfToEven } from '../values/floats';
import { allOnes, scalarsOf, Shape, type Value } from '../values/values';
import {
  Accuracy,
  allDefined,
  bitwise,
  float,
  perComponent,
  signed,
  unsigned,
  type Operation,
  type OperationTable,
} from './operation';

type Extend = (width: number, bits: bigint) => bigint;

const zeroExtend: Extend = (width, bits) => BigInt.asUintN(width, bits);
const signExtend: Extend = (width, bits) => BigInt.asIntN(width, bits);

function floatToInteger(extend: Extend): Operation {
  return perComponent(Accuracy.Exact, ([bits], [{ type }], { width }) => {
    const whole = Math.trunc(decodeFloat(bits, type.width));
    if (!Number.isFinite(whole)) return undefined;
    const integer = BigInt(whole);
    return extend(width, integer) === integer ? zeroExtend(width, integer) : undefined;
  });
}

/** The low bits that a double may have to drop from a 64-bit integer. */
const EXCESS_BITS = 0x7ffn;

function integerToFloat(extend: Extend): Operation {
  return perComponent(Accuracy.Rounded, ([bits], [{ type }], { width }) => {
    const integer = extend(type.width, bits);
    let magnitude = integer < 0n ? -integer : integer;
    // Going through a double would round twice, so what it cannot hold is kept as one sticky bit.
    if (width < 64 && magnitude >> 53n && magnitude & EXCESS_BITS)
      magnitude = (magnitude & ~EXCESS_BITS) | (EXCESS_BITS + 1n);
    return encodeFloat(Number(integer < 0n ? -magnitude : magnitude), width);
  });
}

function quantize([x]: readonly number[]): number {
  return isDenormal(x, 16) ? x * 0 : roundFloat(x, 16);
}

/** The first field takes the lowest bits. */
function join(fields: readonly Value[], width: number): bigint {
  return (fields as readonly bigint[]).reduceRight((bits, field) => (bits << BigInt(width)) | field, 0n);
}

function split(bits: bigint, width: number, count: number): bigint[] {
  return Array.from({ length: count }, (_, i) => zeroExtend(width, bits >> BigInt(i * width)));
}

const bitcast = bitwise((type, [operand]) => {
  const bits = join(scalarsOf(operand.value), operand.type.width);
  return type.shape === Shape.Scalar ? bits : split(bits, type.width, type.count ?? 0);
});

/** Unlike a bitcast, it gives an unspecified value for the bits of an infinity or a NaN. */
const packDouble = bitwise((_, [{ value }]) => {
  const bits = join(scalarsOf(value), 32);
  return Number.isFinite(decodeFloat(bits, 64)) ? bits : undefined;
});

function pack(width: number, toField: (x: number) => bigint): Operation {
  return {
    accuracy: Accuracy.Approximate,
    compute(_, [{ type, value }]) {
      const numbers = scalarsOf(value).map((bits) => decodeFloat(bits as bigint, type.width));
      const fields = allDefined(numbers.map((x) => (Number.isNaN(x) ? undefined : zeroExtend(width, toField(x)))));
      return fields && join(fields, width);
    },
  };
}

function unpack(width: number, fromField: (field: bigint) => number): Operation {
  return {
    accuracy: Accuracy.Approximate,
    compute: (type, [{ value }]) =>
      split(value as bigint, width, 32 / width).map((field) => encodeFloat(fromField(field), type.width)),
  };
}

function normalized(packing: Glsl, unpacking: Glsl, width: number, isSigned: boolean): OperationTable {
  const steps = Number(allOnes(isSigned ? width - 1 : width));
  const clamp = (x: number): number => Math.min(Math.max(x, isSigned ? -1 : 0), 1);
  return [
    [packing, pack(width, (x) => BigInt(roundHalfToEven(Math.fround(clamp(x) * steps))))],
    [unpacking, unpack(width, (field) => clamp(Number(isSigned ? signExtend(width, field) : field) / steps))],
  ];
}

export const CONVERSIONS: OperationTable = [
  [Op.ConvertFToU, floatToInteger(zeroExtend)],
  [Op.ConvertFToS, floatToInteger(signExtend)],
  [Op.ConvertUToF, integerToFloat(zeroExtend)],
  [Op.ConvertSToF, integerToFloat(signExtend)],
  [Op.UConvert, unsigned(([x]) => x)],
  [Op.SConvert, signed(([x]) => x)],
  [Op.FConvert, float(Accuracy.Rounded, ([x]) => x)],
  [Op.QuantizeToF16, float(Accuracy.Approximate, quantize)],
  [Op.Bitcast, bitcast],
];

export const GLSL_PACKING_OPERATIONS: OperationTable = [
  ...normalized(Glsl.PackSnorm4x8, Glsl.UnpackSnorm4x8, 8, true),
  ...normalized(Glsl.PackUnorm4x8, Glsl.UnpackUnorm4x8, 8, false),
  ...normalized(Glsl.PackSnorm2x16, Glsl.UnpackSnorm2x16, 16, true),
  ...normalized(Glsl.PackUnorm2x16, Glsl.UnpackUnorm2x16, 16, false),
  [Glsl.PackHalf2x16, pack(16, (x) => encodeFloat(x, 16))],
  [Glsl.UnpackHalf2x16, unpack(16, (field) => decodeFloat(field, 16))],
  [Glsl.PackDouble2x32, packDouble],
  [Glsl.UnpackDouble2x32, bitcast],
];
