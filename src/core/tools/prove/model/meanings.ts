// What each operation on scalars means to the solver. A test holds every entry against the constant evaluator.
import { glsl, type Code } from '../../../semantics/codes';
import { encodeFloat } from '../../../semantics/values/floats';
import { Glsl, Op } from '../../../spirv/generated/enums';
import { and, bitVector, floatFormat, floatOfBits, ite, not, or, resized } from './smt';

export interface Setting {
  /** Of the result, and of each operand. */
  readonly width: number;
  readonly widths: readonly number[];
  readonly rounding: string;
}

type Formula = (operands: readonly string[], setting: Setting) => string;

export interface Meaning {
  /** Undefined for a function that devices only approximate. */
  readonly value?: Formula;
  /** Where the result may be any value. */
  readonly undefinedIf?: Formula;
  /** Whether the behaviour is undefined there too. */
  readonly faults?: boolean;
  /** Where the device picks one of two results, as `CHOICES` says. */
  readonly openIf?: Formula;
}

/** Booleans that a query leaves free. */
export const CHOICES = ['drops-nan', 'rounds-up'] as const;

type Entry = readonly [Code, Meaning | Formula];

const call =
  (name: string): Formula =>
  (operands) =>
    `(${name} ${operands.join(' ')})`;
const rounded =
  (name: string): Formula =>
  (operands, { rounding }) =>
    `(${name} ${rounding} ${operands.join(' ')})`;
const whole =
  (mode: string): Formula =>
  ([a]) =>
    `(fp.roundToIntegral ${mode} ${a})`;
const bit = (a: string, index: number): string => `((_ extract ${index} ${index}) ${a})`;
const indices = (count: number): number[] => Array.from({ length: count }, (_, i) => i);
const isNegative = (a: string, width: number): string => `(bvslt ${a} ${bitVector(0, width)})`;
const float = (value: number, width: number): string => floatOfBits(bitVector(encodeFloat(value, width), width), width);
const hasNaN = (operands: readonly string[]): string => or(...operands.map((a) => `(fp.isNaN ${a})`));

function division(name: string, isSigned: boolean): Meaning {
  const undefinedIf: Formula = ([a, b], { width }) => {
    const overflows = and(`(= ${a} ${bitVector(1n << BigInt(width - 1), width)})`, `(= ${b} ${bitVector(-1, width)})`);
    return or(`(= ${b} ${bitVector(0, width)})`, isSigned ? overflows : 'false');
  };
  return { value: call(name), undefinedIf, faults: true };
}

function shift(name: string): Meaning {
  return {
    value: ([a, b], { width, widths }) => `(${name} ${a} ${resized(b, widths[1], width)})`,
    undefinedIf: ([, b], { width, widths }) => `(bvuge ${b} ${bitVector(width, widths[1])})`,
  };
}

/** The last two operands are an offset and a count. */
function field(value: (operands: readonly string[], offset: string, count: string, width: number) => string): Meaning {
  const bounds = (operands: readonly string[], { widths }: Setting, to: number): string[] =>
    [-2, -1].map((at) => resized(operands.at(at)!, widths.at(at)!, to));
  return {
    value(operands, setting) {
      const [offset, count] = bounds(operands, setting, setting.width);
      return value(operands, offset, count, setting.width);
    },
    undefinedIf: (operands, setting) =>
      `(bvugt (bvadd ${bounds(operands, setting, 65).join(' ')}) ${bitVector(setting.width, 65)})`,
  };
}

function fieldExtract(shiftRight: string): Meaning {
  return field(([base], offset, count, width) => {
    const spare = `(bvsub ${bitVector(width, width)} ${count})`;
    return `(${shiftRight} (bvshl (bvlshr ${base} ${offset}) ${spare}) ${spare})`;
  });
}

const fieldInsert = field(([base, insert], offset, count, width) => {
  const mask = `(bvshl (bvnot (bvshl ${bitVector(-1, width)} ${count})) ${offset})`;
  return `(bvor (bvand ${base} (bvnot ${mask})) (bvand (bvshl ${insert} ${offset}) ${mask}))`;
});

/** The last of some places at which a bit differs from `blank`, or -1. */
function findBit(a: string, places: readonly number[], blank: string, width: number): string {
  return places.reduce((rest, i) => ite(`(= ${bit(a, i)} ${blank})`, rest, bitVector(i, width)), bitVector(-1, width));
}

function integerBounds(less: string, min: Glsl, max: Glsl, clamp: Glsl): Entry[] {
  const value: Formula = ([x, low, high]) => ite(`(${less} ${x} ${low})`, low, ite(`(${less} ${high} ${x})`, high, x));
  return [
    [glsl(min), ([a, b]) => ite(`(${less} ${b} ${a})`, b, a)],
    [glsl(max), ([a, b]) => ite(`(${less} ${a} ${b})`, b, a)],
    [glsl(clamp), { value, undefinedIf: ([, low, high]) => `(${less} ${high} ${low})` }],
  ];
}

/** -0 is below +0. `dropsNaN` says whether a number wins against a NaN. */
function floatBounds(dropsNaN: string, min: Glsl, max: Glsl, clamp: Glsl): Entry[] {
  const isBelow = (a: string, b: string): string =>
    or(`(fp.lt ${a} ${b})`, and(`(fp.isNegative ${a})`, `(fp.isPositive ${b})`));
  const pick = (a: string, b: string, takesB: string): string =>
    ite(ite(hasNaN([a]), dropsNaN, ite(hasNaN([b]), not(dropsNaN), takesB)), b, a);
  const least = ([a, b]: readonly string[]): string => pick(a, b, isBelow(b, a));
  const greatest = ([a, b]: readonly string[]): string => pick(a, b, isBelow(a, b));
  const openIf = dropsNaN === 'true' ? undefined : hasNaN;
  const value: Formula = ([x, low, high]) => `(let ((raised ${greatest([x, low])})) ${least(['raised', high])})`;
  return [
    [glsl(min), { value: least, openIf }],
    [glsl(max), { value: greatest, openIf }],
    [glsl(clamp), { value, openIf, undefinedIf: ([, low, high]) => `(fp.gt ${low} ${high})` }],
  ];
}

function comparisons(ordered: Op, unordered: Op, holds: Formula): Entry[] {
  return [
    [ordered, holds],
    [unordered, (operands, setting) => or(hasNaN(operands), holds(operands, setting))],
  ];
}

function floatToInteger(isSigned: boolean): Meaning {
  return {
    value: ([a], { width }) => `((_ fp.to_${isSigned ? 's' : 'u'}bv ${width}) RTZ ${a})`,
    undefinedIf([a], { width, widths: [from] }) {
      const [low, limit] = isSigned ? [-(2 ** (width - 1)), 2 ** (width - 1)] : [0, 2 ** width];
      const fits = and(
        `(fp.geq (fp.roundToIntegral RTZ ${a}) ${float(low, from)})`,
        `(fp.lt ${a} ${float(limit, from)})`,
      );
      return or(`(fp.isInfinite ${a})`, not(fits));
    },
    faults: true,
  };
}

const toFloat =
  (name: string): Formula =>
  ([a], { width, rounding }) =>
    `((_ ${name} ${floatFormat(width)}) ${rounding} ${a})`;

const isHalfway: Formula = ([a], { width }) =>
  `(fp.eq (fp.abs (fp.sub RNE ${a} (fp.roundToIntegral RTZ ${a}))) ${float(0.5, width)})`;

/** A function that is defined where its first operand compares so with a number. */
function definedWhere(comparison: string, bound: number, ofMagnitude = false): Meaning {
  return {
    undefinedIf: ([a], { width }) => not(`(${comparison} ${ofMagnitude ? `(fp.abs ${a})` : a} ${float(bound, width)})`),
  };
}

// prettier-ignore
const ENTRIES: readonly Entry[] = [
  [Op.LogicalNot, call('not')],
  [Op.LogicalAnd, call('and')],
  [Op.LogicalOr, call('or')],
  [Op.LogicalEqual, call('=')],
  [Op.LogicalNotEqual, call('xor')],

  [Op.SNegate, call('bvneg')],
  [Op.IAdd, call('bvadd')],
  [Op.ISub, call('bvsub')],
  [Op.IMul, call('bvmul')],
  [Op.UDiv, division('bvudiv', false)],
  [Op.UMod, division('bvurem', false)],
  [Op.SDiv, division('bvsdiv', true)],
  [Op.SRem, division('bvsrem', true)],
  [Op.SMod, division('bvsmod', true)],
  [Op.ShiftLeftLogical, shift('bvshl')],
  [Op.ShiftRightLogical, shift('bvlshr')],
  [Op.ShiftRightArithmetic, shift('bvashr')],
  [Op.BitwiseAnd, call('bvand')],
  [Op.BitwiseOr, call('bvor')],
  [Op.BitwiseXor, call('bvxor')],
  [Op.Not, call('bvnot')],
  [Op.BitFieldInsert, fieldInsert],
  [Op.BitFieldUExtract, fieldExtract('bvlshr')],
  [Op.BitFieldSExtract, fieldExtract('bvashr')],
  [Op.BitReverse, ([a], { width }) => `(concat ${indices(width).map((i) => bit(a, i)).join(' ')})`],
  [Op.BitCount, ([a], { width, widths }) => resized(`(bvadd ${indices(widths[0]).map((i) => resized(bit(a, i), 1, 8)).join(' ')})`, 8, width)],
  [glsl(Glsl.FindILsb), ([a], { width }) => findBit(a, indices(width).reverse(), '#b0', width)],
  [glsl(Glsl.FindUMsb), ([a], { width }) => findBit(a, indices(width), '#b0', width)],
  [glsl(Glsl.FindSMsb), ([a], { width }) => findBit(a, indices(width), bit(a, width - 1), width)],
  [glsl(Glsl.SAbs), ([a], { width }) => ite(isNegative(a, width), `(bvneg ${a})`, a)],
  [glsl(Glsl.SSign), ([a], { width }) => ite(isNegative(a, width), bitVector(-1, width), ite(`(= ${a} ${bitVector(0, width)})`, a, bitVector(1, width)))],
  ...integerBounds('bvult', Glsl.UMin, Glsl.UMax, Glsl.UClamp),
  ...integerBounds('bvslt', Glsl.SMin, Glsl.SMax, Glsl.SClamp),
  [Op.IEqual, call('=')],
  [Op.INotEqual, call('distinct')],
  [Op.ULessThan, call('bvult')],
  [Op.ULessThanEqual, call('bvule')],
  [Op.UGreaterThan, call('bvugt')],
  [Op.UGreaterThanEqual, call('bvuge')],
  [Op.SLessThan, call('bvslt')],
  [Op.SLessThanEqual, call('bvsle')],
  [Op.SGreaterThan, call('bvsgt')],
  [Op.SGreaterThanEqual, call('bvsge')],

  [Op.UConvert, ([a], { width, widths }) => resized(a, widths[0], width)],
  [Op.SConvert, ([a], { width, widths }) => resized(a, widths[0], width, 'sign_extend')],
  [Op.FConvert, toFloat('to_fp')],
  [Op.ConvertSToF, toFloat('to_fp')],
  [Op.ConvertUToF, toFloat('to_fp_unsigned')],
  [Op.ConvertFToS, floatToInteger(true)],
  [Op.ConvertFToU, floatToInteger(false)],

  [Op.FNegate, call('fp.neg')],
  [Op.FAdd, rounded('fp.add')],
  [Op.FSub, rounded('fp.sub')],
  [Op.FMul, rounded('fp.mul')],
  [Op.FDiv, rounded('fp.div')],
  [Op.IsNan, call('fp.isNaN')],
  [Op.IsInf, call('fp.isInfinite')],
  [Op.IsNormal, call('fp.isNormal')],
  ...comparisons(Op.FOrdEqual, Op.FUnordEqual, call('fp.eq')),
  ...comparisons(Op.FOrdNotEqual, Op.FUnordNotEqual, ([a, b]) => or(`(fp.lt ${a} ${b})`, `(fp.gt ${a} ${b})`)),
  ...comparisons(Op.FOrdLessThan, Op.FUnordLessThan, call('fp.lt')),
  ...comparisons(Op.FOrdLessThanEqual, Op.FUnordLessThanEqual, call('fp.leq')),
  ...comparisons(Op.FOrdGreaterThan, Op.FUnordGreaterThan, call('fp.gt')),
  ...comparisons(Op.FOrdGreaterThanEqual, Op.FUnordGreaterThanEqual, call('fp.geq')),
  [glsl(Glsl.FAbs), call('fp.abs')],
  [glsl(Glsl.RoundEven), whole('RNE')],
  [glsl(Glsl.Trunc), whole('RTZ')],
  [glsl(Glsl.Floor), whole('RTN')],
  [glsl(Glsl.Ceil), whole('RTP')],
  [glsl(Glsl.Round), { openIf: isHalfway, value: (a, s) => ite(isHalfway(a, s), ite('rounds-up', whole('RTP')(a, s), whole('RTN')(a, s)), whole('RNE')(a, s)) }],
  [glsl(Glsl.Fract), (a, s) => `(fp.sub ${s.rounding} ${a[0]} ${whole('RTN')(a, s)})`],
  [glsl(Glsl.FSign), { undefinedIf: hasNaN, value: ([a], { width }) => ite(`(fp.isZero ${a})`, a, ite(`(fp.isNegative ${a})`, float(-1, width), float(1, width))) }],
  [glsl(Glsl.Step), { openIf: hasNaN, value: ([edge, x], { width }) => ite(ite(hasNaN([edge, x]), 'drops-nan', `(fp.lt ${x} ${edge})`), float(0, width), float(1, width)) }],
  ...floatBounds('drops-nan', Glsl.FMin, Glsl.FMax, Glsl.FClamp),
  ...floatBounds('true', Glsl.NMin, Glsl.NMax, Glsl.NClamp),

  [glsl(Glsl.Sqrt), { ...definedWhere('fp.geq', 0), value: rounded('fp.sqrt') }],
  [glsl(Glsl.InverseSqrt), definedWhere('fp.gt', 0)],
  [glsl(Glsl.Log), definedWhere('fp.gt', 0)],
  [glsl(Glsl.Log2), definedWhere('fp.gt', 0)],
  [glsl(Glsl.Asin), definedWhere('fp.leq', 1, true)],
  [glsl(Glsl.Acos), definedWhere('fp.leq', 1, true)],
  [glsl(Glsl.Acosh), definedWhere('fp.geq', 1)],
  [glsl(Glsl.Atanh), definedWhere('fp.lt', 1, true)],
];

export const MEANINGS: ReadonlyMap<Code, Meaning> = new Map(
  ENTRIES.map(([code, meaning]) => [code, typeof meaning === 'function' ? { value: meaning } : meaning]),
);

/** What stands in for those on floats, where a rule may round otherwise. */
export const REAL_MEANINGS: ReadonlyMap<Code, Meaning> = new Map<Code, Meaning>([
  [Op.FNegate, { value: call('-') }],
  [Op.FAdd, { value: call('+') }],
  [Op.FSub, { value: call('-') }],
  [Op.FMul, { value: call('*') }],
  [Op.FDiv, { value: call('/'), undefinedIf: ([, b]) => `(= ${b} 0.0)`, faults: true }],
  [Op.FOrdEqual, { value: call('=') }],
  [Op.FOrdNotEqual, { value: call('distinct') }],
  [Op.IsNormal, { value: ([a]) => `(distinct ${a} 0.0)` }],
  [Op.IsNan, { value: () => 'false' }],
  [Op.IsInf, { value: () => 'false' }],
]);
