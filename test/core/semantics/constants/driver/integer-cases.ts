import { cases, type Case } from './case';
import type { Kernel } from './kernel';
import { BOOL, int, INTEGERS, struct, vector, type Type } from './types';

const I32 = int(32);

function arithmetic(type: Type): Case[] {
  const two = [type, type];
  const signed = (bits: bigint) => BigInt.asIntN(type.width, bits);
  const lowest = -(2n ** BigInt(type.width - 1));
  const isUndefined: Case['isUndefined'] = (_, [a, b]) => b === 0n || (signed(b) === -1n && signed(a) === lowest);
  const modulo: Case['instead'] = (k, [a, b]) => {
    const [rest, zero] = [k.op('SRem', type, a, b), k.constant(type, 0)];
    const signsDiffer = k.op('SLessThan', BOOL, k.op('BitwiseXor', type, rest, b), zero);
    const wraps = k.op('LogicalAnd', BOOL, signsDiffer, k.op('INotEqual', BOOL, rest, zero));
    return k.op('Select', type, wraps, k.op('IAdd', type, rest, b), rest);
  };
  const orders = ['Greater', 'Less'].flatMap((way) =>
    ['U', 'S'].map((sign) => `Op${sign}${way}Than Op${sign}${way}ThanEqual`),
  );
  return [
    ...cases('OpSNegate OpNot SAbs SSign', type, [type]),
    ...cases('OpIAdd OpISub OpIMul OpBitwiseOr OpBitwiseXor OpBitwiseAnd UMin SMin UMax SMax', type, two),
    ...cases('OpUDiv OpUMod', type, two, { isUndefined: ([, b]) => b === 0 }),
    ...cases('OpSDiv OpSRem OpSMod', type, two, { isUndefined }),
    ...cases('OpSMod', type, two, { isUndefined, instead: modulo }),
    ...cases('OpIAddCarry OpISubBorrow OpUMulExtended OpSMulExtended', struct(two), two),
    ...cases(`OpIEqual OpINotEqual ${orders.join(' ')}`, BOOL, two),
    ...cases('UClamp', type, [type, type, type], { isUndefined: (_, [, low, high]) => low > high }),
    ...cases('SClamp', type, [type, type, type], { isUndefined: (_, [, low, high]) => signed(low) > signed(high) }),
    ...[type, int(type.width === 32 ? 64 : 32)].flatMap((amount) =>
      cases('OpShiftLeftLogical OpShiftRightLogical OpShiftRightArithmetic', type, [type, amount], {
        isUndefined: ([, by]) => by >= type.width,
      }),
    ),
    ...INTEGERS.filter((to) => to !== type).flatMap((to) => cases('OpUConvert OpSConvert', to, [type])),
  ];
}

/** Vulkan has these for 32 bits alone. At other widths the driver computes them from shifts, or from 32-bit halves. */
function bitOperations(type: Type): Case[] {
  const { width } = type;
  const place = { ...I32, values: [0, 1, 3, width / 2, width - 1, width, width + 1, -1] };
  const isUndefined = (numbers: number[]) => numbers.at(-2)! + numbers.at(-1)! > width;
  const unless32 = (instead: Case['instead']) => (width === 32 ? undefined : instead);

  const unlessEmpty = (k: Kernel, count: string, value: string, otherwise: string) =>
    k.op('Select', type, k.op('IEqual', BOOL, count, k.constant(I32, 0)), otherwise, value);
  const rest = (k: Kernel, count: string) => k.op('ISub', I32, k.constant(I32, width), count);
  const extract = (shift: string) =>
    unless32((k, [base, offset, count]) => {
      const atTop = k.op('ShiftLeftLogical', type, base, k.op('ISub', I32, rest(k, count), offset));
      return unlessEmpty(k, count, k.op(shift, type, atTop, rest(k, count)), k.constant(type, 0));
    });
  const insert = unless32((k, [base, field, offset, count]) => {
    const ones = k.op('ShiftRightLogical', type, k.op('Not', type, k.constant(type, 0)), rest(k, count));
    const [mask, moved] = [ones, field].map((value) => k.op('ShiftLeftLogical', type, value, offset));
    const changes = k.op('BitwiseAnd', type, mask, k.op('BitwiseXor', type, base, moved));
    return unlessEmpty(k, count, k.op('BitwiseXor', type, base, changes), base);
  });
  const ofHalves = (k: Kernel, name: string, x: string) => {
    const halves = k.op(name, vector(I32, 2), k.op('Bitcast', vector(I32, 2), k.resize(x, width, 64)));
    return [0, 1].map((i) => k.op('CompositeExtract', I32, halves, i));
  };
  const count = unless32((k, [x]) => k.resize(k.op('IAdd', I32, ...ofHalves(k, 'BitCount', x)), 32, width));
  const reverse = unless32((k, [x]) => {
    const swapped = k.op('CompositeConstruct', vector(I32, 2), ...ofHalves(k, 'BitReverse', x).reverse());
    const whole = k.op('Bitcast', int(64), swapped);
    return k.resize(k.op('ShiftRightLogical', int(64), whole, k.constant(I32, 64 - width)), 64, width);
  });
  return [
    ...cases('OpBitFieldInsert', type, [type, type, place, place], { isUndefined, instead: insert }),
    ...cases('OpBitFieldUExtract', type, [type, place, place], { isUndefined, instead: extract('ShiftRightLogical') }),
    ...cases('OpBitFieldSExtract', type, [type, place, place], {
      isUndefined,
      instead: extract('ShiftRightArithmetic'),
    }),
    ...cases('OpBitCount', type, [type], { instead: count }),
    ...cases('OpBitReverse', type, [type], { instead: reverse }),
  ];
}

/** A scalar factor packs four bytes. */
function dotProducts(type: Type, factor: Type): Case[] {
  const literals = factor.count ? [] : [0];
  const componentsOf = (bits: bigint[], index: number, isSigned: boolean) => {
    const { count, width } = factor;
    const raw = count
      ? bits.slice(index * count, (index + 1) * count)
      : [0n, 8n, 16n, 24n].map((by) => bits[index] >> by);
    return raw.map((x) => BigInt[isSigned ? 'asIntN' : 'asUintN'](count ? width : 8, x));
  };
  return ['S', 'U', 'SU'].flatMap((signs) => {
    const fits = (x: bigint) => BigInt[signs === 'U' ? 'asUintN' : 'asIntN'](type.width, x) === x;
    // Only the last addition saturates, and the others come in any order.
    const isUndefined = (_: number[], bits: bigint[]) => {
      const seconds = componentsOf(bits, 1, signs === 'S');
      const products = componentsOf(bits, 0, signs !== 'U').map((x, i) => x * seconds[i]);
      return !products.reduce((sums, product) => sums.flatMap((sum) => [sum, sum + product]), [0n]).every(fits);
    };
    return [
      ...cases(`Op${signs}Dot`, type, [factor, factor], { literals }),
      ...cases(`Op${signs}DotAccSat`, type, [factor, factor, type], { literals, isUndefined }),
    ];
  });
}

export const INTEGER_CASES = [
  ...INTEGERS.flatMap((type) => [...arithmetic(type), ...bitOperations(type), ...dotProducts(type, vector(type, 2))]),
  ...cases('FindILsb FindUMsb FindSMsb', I32, [I32]),
  ...dotProducts(I32, I32),
  ...dotProducts(I32, vector(int(8), 4)),
  ...dotProducts(int(64), vector(int(16), 3)),
];
