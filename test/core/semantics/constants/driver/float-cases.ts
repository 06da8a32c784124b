import { decodeFloat, encodeFloat, roundFloat, smallestNormal } from '../../../../../src/core/semantics/values/floats';
import { cases, type Case } from './case';
import { ANYTHING, exactly, hull, Precision, type Range } from './precision';
import { BOOL, float, FLOATS, int, INTEGERS, struct, vector, type Type } from './types';

const ONE = exactly(1);
const hasNaN = (numbers: number[]) => numbers.includes(NaN);

/** An operation from scalars of one type to that type, which Vulkan lets a device approximate. */
function approximate(
  type: Type,
  name: string,
  arity: number,
  range: (p: Precision, ...operands: Range[]) => Range,
  isUndefined?: (...numbers: number[]) => boolean,
) {
  return cases(name, type, new Array<Type>(arity).fill(type), {
    allowed: (p, operands) => [range(p, ...operands)],
    isUndefined: (numbers) => isUndefined?.(...numbers) ?? false,
  });
}

function exactOperations(type: Type): Case[] {
  const two = [type, type];
  const highest = { 16: 16, 32: 128, 64: 1024 }[type.width]!;
  const exponent = {
    ...int(32),
    values: [0, 1, -1, 5, -11, highest - 1, highest, highest + 1, 2 - highest, 1 - highest, 2 ** 31],
  };
  const orders = ['Equal', 'NotEqual', 'LessThan', 'GreaterThan', 'LessThanEqual', 'GreaterThanEqual'];
  return [
    ...cases('OpFNegate FAbs RoundEven Trunc Floor Ceil Fract', type, [type]),
    ...cases('Round', type, [type], { isUndefined: ([x]) => Math.abs(x - Math.trunc(x)) === 0.5 }),
    ...cases('FSign', type, [type], { isUndefined: hasNaN, allowed: (_, [x]) => [hull(...x.map(Math.sign))] }),
    ...cases('ModfStruct', struct(two), [type]),
    ...cases('FrexpStruct', struct([type, int(32)]), [type], { isUndefined: ([x]) => !Number.isFinite(x) }),
    ...cases('Ldexp', type, [type, exponent], {
      isUndefined([x, unsigned]) {
        const power = unsigned | 0;
        return (
          power > highest || power < 2 - highest || !Number.isFinite(roundFloat(x * 2 ** (power - 1) * 2, type.width))
        );
      },
    }),
    ...cases('OpFAdd OpFSub OpFMul NMin NMax', type, two),
    ...cases('FMin FMax Step', type, two, { isUndefined: hasNaN }),
    ...cases('FClamp', type, [...two, type], { isUndefined: ([x, low, high]) => hasNaN([x, low, high]) || low > high }),
    ...cases('NClamp', type, [...two, type], { isUndefined: ([, low, high]) => low > high }),
    ...cases('OpIsNan OpIsInf', BOOL, [type]),
    ...cases(orders.map((order) => `OpFOrd${order} OpFUnord${order}`).join(' '), BOOL, two),
  ];
}

/** Only kernels have these. */
function kernelTests(type: Type): Case[] {
  const bits = int(type.width);
  const magnitudeBelow =
    (limit: number): NonNullable<Case['instead']> =>
    (k, [x]) => {
      const magnitude = k.op('Bitcast', bits, k.op('ExtInst', type, '%glsl FAbs', x));
      return k.op('ULessThan', BOOL, magnitude, k.constant(bits, encodeFloat(limit, type.width)));
    };
  const [isFinite, isTiny] = [Infinity, smallestNormal(type.width)].map(magnitudeBelow);
  const isUnordered: Case['instead'] = (k, operands) =>
    k.op('LogicalOr', BOOL, ...operands.map((x) => k.op('IsNan', BOOL, x)));
  return [
    ...cases('OpIsFinite', BOOL, [type], { instead: isFinite }),
    ...cases('OpIsNormal', BOOL, [type], {
      instead: (k, x) => k.op('LogicalNotEqual', BOOL, isFinite(k, x), isTiny(k, x)),
    }),
    ...cases('OpSignBitSet', BOOL, [type], {
      instead: (k, [x]) => k.op('SLessThan', BOOL, k.op('Bitcast', bits, x), k.constant(bits, 0)),
    }),
    ...cases('OpLessOrGreater', BOOL, [type, type], { instead: (k, x) => k.op('FOrdNotEqual', BOOL, ...x) }),
    ...cases('OpUnordered', BOOL, [type, type], { instead: isUnordered }),
    ...cases('OpOrdered', BOOL, [type, type], { instead: (k, x) => k.op('LogicalNot', BOOL, isUnordered(k, x)) }),
  ];
}

function algebraicFunctions(type: Type): Case[] {
  const remainder = (whole: (x: number) => number) => (p: Precision, x: Range, y: Range) =>
    p.subtract(x, p.multiply(y, hull(...p.divide(x, y).map(whole))));
  const smoothStep = (p: Precision, low: Range, high: Range, x: Range) => {
    const ratio = p.divide(p.subtract(x, low), p.subtract(high, low));
    const t = ratio === ANYTHING ? ratio : hull(...ratio.map((end) => Math.min(Math.max(end, 0), 1)));
    return p.multiply(p.multiply(t, t), p.subtract(exactly(3), p.scale(t, 2)));
  };
  // A formula may be rearranged, and this one usually is.
  const mix = (p: Precision, x: Range, y: Range, a: Range) =>
    hull(...p.add(p.multiply(x, p.subtract(ONE, a)), p.multiply(y, a)), ...p.add(x, p.multiply(p.subtract(y, x), a)));
  return [
    ...approximate(type, 'OpFDiv', 2, (p, x, y) => p.divide(x, y)),
    ...approximate(type, 'OpFRem', 2, remainder(Math.trunc), (_, y) => y === 0),
    ...approximate(type, 'OpFMod', 2, remainder(Math.floor), (_, y) => y === 0),
    ...approximate(
      type,
      'Sqrt',
      1,
      (p, x) => p.sqrt(x),
      (x) => !(x >= 0),
    ),
    ...approximate(
      type,
      'InverseSqrt',
      1,
      (p, x) => p.inverseSqrt(x),
      (x) => !(x > 0),
    ),
    ...approximate(type, 'Fma', 3, (p, a, b, c) => p.add(p.multiply(a, b), c)),
    ...approximate(type, 'FMix', 3, mix),
    ...approximate(type, 'SmoothStep', 3, smoothStep, (low, high, x) => hasNaN([x]) || !(low < high)),
  ];
}

/** GLSL.std.450 has none of these for doubles. Vulkan leaves a result undefined where mathematics does. */
function transcendentalFunctions(type: Type): Case[] {
  const root = (p: Precision, x: Range, sign: number) => p.sqrt(p.add(p.multiply(x, x), exactly(sign)));
  const otherSide = (p: Precision, x: Range) => p.sqrt(p.subtract(ONE, p.multiply(x, x)));
  return [
    ...approximate(type, 'Radians', 1, (p, x) => p.scale(x, Math.PI / 180)),
    ...approximate(type, 'Degrees', 1, (p, x) => p.scale(x, 180 / Math.PI)),
    ...approximate(type, 'Sin', 1, (p, x) => p.wave(x, Math.sin)),
    ...approximate(type, 'Cos', 1, (p, x) => p.wave(x, Math.cos)),
    ...approximate(type, 'Tan', 1, (p, x) => p.divide(p.wave(x, Math.sin), p.wave(x, Math.cos))),
    ...approximate(
      type,
      'Asin',
      1,
      (p, x) => p.atan2(x, otherSide(p, x)),
      (x) => !(Math.abs(x) <= 1),
    ),
    ...approximate(
      type,
      'Acos',
      1,
      (p, x) => p.atan2(otherSide(p, x), x),
      (x) => !(Math.abs(x) <= 1),
    ),
    ...approximate(type, 'Atan', 1, (p, x) => p.atan2(x, ONE)),
    ...approximate(
      type,
      'Atan2',
      2,
      (p, y, x) => p.atan2(y, x),
      (y, x) => x === 0 && y === 0,
    ),
    ...approximate(type, 'Sinh', 1, (p, x) => p.sinh(x)),
    ...approximate(type, 'Cosh', 1, (p, x) => p.cosh(x)),
    ...approximate(type, 'Tanh', 1, (p, x) => p.divide(p.sinh(x), p.cosh(x))),
    ...approximate(type, 'Asinh', 1, (p, x) => p.log(p.add(x, root(p, x, 1)))),
    ...approximate(
      type,
      'Acosh',
      1,
      (p, x) => p.log(p.add(x, root(p, x, -1))),
      (x) => !(x >= 1),
    ),
    ...approximate(
      type,
      'Atanh',
      1,
      (p, x) => p.scale(p.log(p.divide(p.add(ONE, x), p.subtract(ONE, x))), 0.5),
      (x) => !(Math.abs(x) < 1),
    ),
    ...approximate(type, 'Exp', 1, (p, x) => p.exp(x)),
    ...approximate(type, 'Exp2', 1, (p, x) => p.exp(x, 2)),
    ...approximate(
      type,
      'Log',
      1,
      (p, x) => p.log(x),
      (x) => !(x > 0),
    ),
    ...approximate(
      type,
      'Log2',
      1,
      (p, x) => p.log(x, Math.log2),
      (x) => !(x > 0),
    ),
    ...approximate(
      type,
      'Pow',
      2,
      (p, x, y) => p.exp(p.multiply(y, p.log(x, Math.log2)), 2),
      (x, y) => !(x > 0 || (x === 0 && y > 0)),
    ),
  ];
}

function conversions(type: Type): Case[] {
  const isOutside =
    (low: number, end: number) =>
    ([x]: number[]) =>
      !(Math.trunc(x) >= low && x < end);
  return [
    ...FLOATS.filter((to) => to !== type).flatMap((to) => cases('OpFConvert', to, [type])),
    ...INTEGERS.flatMap((integer) => {
      const half = 2 ** (integer.width - 1);
      return [
        ...cases('OpConvertFToU', integer, [type], { isUndefined: isOutside(0, 2 * half) }),
        ...cases('OpConvertFToS', integer, [type], { isUndefined: isOutside(-half, half) }),
        ...cases('OpConvertUToF OpConvertSToF', type, [integer]),
      ];
    }),
  ];
}

const [F32, I32] = [float(32), int(32)];

const fieldsOf = (bits: bigint, width: number) =>
  Array.from({ length: 32 / width }, (_, i) => BigInt.asUintN(width, bits >> BigInt(i * width)));

function normalized(name: string, width: number, isSigned: boolean): Case[] {
  const fields = vector(F32, 32 / width);
  const steps = 2 ** (isSigned ? width - 1 : width) - 1;
  const clamp = (x: number) => Math.min(Math.max(x, isSigned ? -1 : 0), 1);
  const unpack = (bits: bigint) => fieldsOf(bits, width).map((x) => Number(isSigned ? BigInt.asIntN(width, x) : x));
  // A half may round either way.
  const nearest = ([low, high]: Range): Range => [Math.ceil(low - 0.5), Math.floor(high + 0.5)];
  return [
    ...cases(`Pack${name}`, I32, [fields], {
      unpack,
      isUndefined: hasNaN,
      allowed: (p, operands) => operands.map((x) => nearest(p.multiply(hull(...x.map(clamp)), exactly(steps)))),
    }),
    ...cases(`Unpack${name}`, fields, [I32], {
      allowed: (p, [[bits]]) => unpack(BigInt(bits)).map((x) => p.ulps(exactly(clamp(x / steps)), 2.5)),
    }),
  ];
}

/** These round in a direction of the device's choice. */
const toHalves = (_: Precision, operands: Range[]) => operands.map((x) => new Precision(16).rounded(x));

export const FLOAT_CASES = [
  ...FLOATS.flatMap((type) =>
    [exactOperations, kernelTests, algebraicFunctions, conversions].flatMap((of) => of(type)),
  ),
  ...[float(16), F32].flatMap(transcendentalFunctions),
  ...normalized('Snorm4x8', 8, true),
  ...normalized('Unorm4x8', 8, false),
  ...normalized('Snorm2x16', 16, true),
  ...normalized('Unorm2x16', 16, false),
  ...cases('OpQuantizeToF16', F32, [F32], { allowed: toHalves }),
  ...cases('PackHalf2x16', I32, [vector(F32, 2)], {
    isUndefined: hasNaN,
    allowed: toHalves,
    unpack: (bits) => fieldsOf(bits, 16).map((field) => decodeFloat(field, 16)),
  }),
  ...cases('UnpackHalf2x16', vector(F32, 2), [I32]),
  ...cases('PackDouble2x32', float(64), [vector(I32, 2)], {
    isUndefined: ([, high]) => ((high >> 20) & 0x7ff) === 0x7ff,
  }),
  ...cases('UnpackDouble2x32', vector(I32, 2), [float(64)]),
];
