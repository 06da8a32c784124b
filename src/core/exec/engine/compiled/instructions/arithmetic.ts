// Each form gives the bits of `semantics/operations`, and outside its domain those of the interpreter's stand-ins.
import { Domain } from '../../../../semantics/values/values';
import { Glsl, Op } from '../../../../spirv/generated/enums';
import type { Atom } from '../code/code';
import type { Translate, TranslateTable } from './context';

export type Formula = (...operands: Atom[]) => string;

/** A scalar operand stands for itself in every component. */
function eachComponent(formula: Formula): Translate {
  return (site, cx) => {
    const operands = cx.operands(site);
    return cx
      .formOf(site.type)
      .leaves.map(({ kind }, i) =>
        cx.code.let(kind, formula(...operands.map((value) => value[value.length > 1 ? i : 0]))),
      );
  };
}

const rounded =
  (formula: Formula): Formula =>
  (...operands) =>
    `R(${formula(...operands)})`;
const holds =
  (formula: Formula): Formula =>
  (...operands) =>
    `${formula(...operands)}?1:0`;
const infix =
  (operator: string): Formula =>
  (a, b) =>
    `${a}${operator}${b}`;
const unsigned =
  (operator: string): Formula =>
  (a, b) =>
    `(${a}>>>0)${operator}(${b}>>>0)`;
const wrapped =
  (formula: Formula): Formula =>
  (...operands) =>
    `(${formula(...operands)})|0`;
const unless =
  (operator: string): Formula =>
  (a, b) =>
    `${a}${operator}${b}?0:1`;
const call =
  (name: string): Formula =>
  (...operands) =>
    `${name}(${operands.join()})`;

const clamp: Formula = (x, low, high) => `min(max(${x},${low}),${high})`;
const fieldMask: Formula = (count) => `(${count}===32?-1:~(-1<<${count}))`;
const fieldExtract =
  (shift: string): Formula =>
  (base, offset, count) =>
    `${count}===0?0:(${base}<<32-${offset}-${count}${shift}32-${count})|0`;
const passingOverNaN =
  (name: string): Formula =>
  (a, b) =>
    `${a}!==${a}?${b}:${b}!==${b}?${a}:${name}(${a},${b})`;

const smoothStep: Formula = (low, high, x) =>
  `${low}<${high}?(t=${clamp(`R(R(${x}-${low})/R(${high}-${low}))`, '0', '1')},R(R(t*t)*R(3-2*t)))` +
  `:(t=${clamp(`(${x}-${low})/(${high}-${low})`, '0', '1')},R(t*t*(3-2*t)))`;

// prettier-ignore
export const CORE_FORMULAS: ReadonlyMap<Op, Formula> = new Map<Op, Formula>([
  [Op.FNegate, (a) => `-${a}`],
  [Op.FAdd, rounded(infix('+'))],
  [Op.FSub, rounded(infix('-'))],
  [Op.FMul, rounded(infix('*'))],
  [Op.VectorTimesScalar, rounded(infix('*'))],
  [Op.MatrixTimesScalar, rounded(infix('*'))],
  [Op.FDiv, rounded(infix('/'))],
  [Op.FRem, infix('%')],
  [Op.FMod, (a, b) => `(t=${a}%${b},t===0?(${b}<0?-0:0):t<0!==${b}<0?R(t+${b}):t)`],
  [Op.IsNan, holds((a) => `${a}!==${a}`)],
  [Op.IsInf, holds((a) => `abs(${a})===Infinity`)],
  [Op.FOrdEqual, holds(infix('==='))],
  [Op.FUnordNotEqual, holds(infix('!=='))],
  [Op.FOrdNotEqual, holds((a, b) => `${a}<${b}||${a}>${b}`)],
  [Op.FUnordEqual, (a, b) => `${a}<${b}||${a}>${b}?0:1`],
  [Op.FOrdLessThan, holds(infix('<'))],
  [Op.FOrdGreaterThan, holds(infix('>'))],
  [Op.FOrdLessThanEqual, holds(infix('<='))],
  [Op.FOrdGreaterThanEqual, holds(infix('>='))],
  [Op.FUnordLessThan, unless('>=')],
  [Op.FUnordGreaterThan, unless('<=')],
  [Op.FUnordLessThanEqual, unless('>')],
  [Op.FUnordGreaterThanEqual, unless('<')],

  [Op.ConvertFToS, (a) => `${a}|0`],
  [Op.ConvertFToU, (a) => `${a}>0?${a}|0:0`],
  [Op.ConvertSToF, (a) => `R(${a})`],
  [Op.ConvertUToF, (a) => `R(${a}>>>0)`],

  [Op.SNegate, (a) => `0-${a}|0`],
  [Op.IAdd, wrapped(infix('+'))],
  [Op.ISub, wrapped(infix('-'))],
  [Op.IMul, call('imul')],
  [Op.UDiv, wrapped(unsigned('/'))],
  [Op.UMod, wrapped(unsigned('%'))],
  [Op.SDiv, wrapped(infix('/'))],
  [Op.SRem, wrapped(infix('%'))],
  [Op.SMod, (a, b) => `(t=${a}%${b}|0,t!==0&&(t^${b})<0?t+${b}|0:t)`],
  [Op.ShiftLeftLogical, infix('<<')],
  [Op.ShiftRightLogical, wrapped(infix('>>>'))],
  [Op.ShiftRightArithmetic, infix('>>')],
  [Op.BitwiseOr, infix('|')],
  [Op.BitwiseXor, infix('^')],
  [Op.BitwiseAnd, infix('&')],
  [Op.Not, (a) => `~${a}`],
  [Op.BitFieldInsert, (base, field, offset, count) => `(t=${fieldMask(count)}<<${offset},${base}&~t|${field}<<${offset}&t)`],
  [Op.BitFieldSExtract, fieldExtract('>>')],
  [Op.BitFieldUExtract, fieldExtract('>>>')],
  [Op.BitReverse, call('reverseBits')],
  [Op.BitCount, call('countBits')],
  [Op.IEqual, holds(infix('==='))],
  [Op.INotEqual, holds(infix('!=='))],
  [Op.SLessThan, holds(infix('<'))],
  [Op.SGreaterThan, holds(infix('>'))],
  [Op.SLessThanEqual, holds(infix('<='))],
  [Op.SGreaterThanEqual, holds(infix('>='))],
  [Op.ULessThan, holds(unsigned('<'))],
  [Op.UGreaterThan, holds(unsigned('>'))],
  [Op.ULessThanEqual, holds(unsigned('<='))],
  [Op.UGreaterThanEqual, holds(unsigned('>='))],

  [Op.LogicalNot, (a) => `${a}^1`],
  [Op.LogicalOr, infix('|')],
  [Op.LogicalAnd, infix('&')],
  [Op.LogicalEqual, (a, b) => `${a}^${b}^1`],
  [Op.LogicalNotEqual, infix('^')],
]);

// prettier-ignore
export const GLSL_FORMULAS: ReadonlyMap<Glsl, Formula> = new Map<Glsl, Formula>([
  [Glsl.Round, call('roundHalfToEven')],
  [Glsl.RoundEven, call('roundHalfToEven')],
  [Glsl.Trunc, call('trunc')],
  [Glsl.Floor, call('floor')],
  [Glsl.Ceil, call('ceil')],
  [Glsl.FAbs, call('abs')],
  [Glsl.FSign, call('sign')],
  [Glsl.Fract, (x) => `R(${x}-floor(${x}))`],
  [Glsl.Radians, (x) => `R(${x}*${Math.PI / 180})`],
  [Glsl.Degrees, (x) => `R(${x}*${180 / Math.PI})`],
  [Glsl.Sin, call('sine')],
  [Glsl.Cos, call('cosine')],
  [Glsl.Tan, rounded(call('tan'))],
  [Glsl.Asin, rounded(call('asin'))],
  [Glsl.Acos, rounded(call('acos'))],
  [Glsl.Atan, rounded(call('atan'))],
  [Glsl.Sinh, rounded(call('sinh'))],
  [Glsl.Cosh, rounded(call('cosh'))],
  [Glsl.Tanh, rounded(call('tanh'))],
  [Glsl.Asinh, rounded(call('asinh'))],
  [Glsl.Acosh, rounded(call('acosh'))],
  [Glsl.Atanh, rounded(call('atanh'))],
  [Glsl.Atan2, (y, x) => `${x}===0&&${y}===0?NaN:R(atan2(${y},${x}))`],
  [Glsl.Pow, (x, y) => `R(${x}>0||${x}===0&&${y}>0?${x}**${y}:2**(${y}*log2(${x})))`],
  [Glsl.Exp, rounded(call('exp'))],
  [Glsl.Exp2, (x) => `R(2**${x})`],
  [Glsl.Log, rounded(call('log'))],
  [Glsl.Log2, rounded(call('log2'))],
  [Glsl.Sqrt, rounded(call('sqrt'))],
  [Glsl.InverseSqrt, (x) => `R(1/sqrt(${x}))`],
  [Glsl.FMin, call('min')],
  [Glsl.FMax, call('max')],
  [Glsl.FClamp, clamp],
  [Glsl.NMin, passingOverNaN('min')],
  [Glsl.NMax, passingOverNaN('max')],
  [Glsl.NClamp, (x, low, high) => `(t=${passingOverNaN('max')(x, low)},${passingOverNaN('min')('t', high)})`],
  [Glsl.Step, (edge, x) => `${x}<${edge}?0:1`],
  [Glsl.SmoothStep, smoothStep],
  [Glsl.FMix, (x, y, a) => `R(R(${x}*R(1-${a}))+R(${y}*${a}))`],
  [Glsl.Fma, (a, b, c) => `R(R(${a}*${b})+${c})`],

  [Glsl.SAbs, wrapped(call('abs'))],
  [Glsl.SSign, (a) => `${a}>0?1:${a}>>31`],
  [Glsl.SMin, call('min')],
  [Glsl.SMax, call('max')],
  [Glsl.SClamp, clamp],
  [Glsl.UMin, (a, b) => `min(${a}>>>0,${b}>>>0)|0`],
  [Glsl.UMax, (a, b) => `max(${a}>>>0,${b}>>>0)|0`],
  [Glsl.UClamp, wrapped((...operands) => clamp(...operands.map((atom) => `${atom}>>>0`)))],
  [Glsl.FindILsb, (a) => `31-clz32(${a}&0-${a})`],
  [Glsl.FindUMsb, (a) => `31-clz32(${a})`],
  [Glsl.FindSMsb, (a) => `31-clz32(${a}^${a}>>31)`],
]);

const bitcast: Translate = (site, cx) => {
  const [from, to] = [site.typeAt(0).domain, site.type.domain];
  if (from === to) return cx.operand(site, 0);
  return eachComponent(call(to === Domain.Float ? 'floatOfWord' : 'wordOfFloat'))(site, cx);
};

const across =
  (operator: string): Translate =>
  (site, cx) => [cx.code.let('i', cx.operand(site, 0).join(operator))];

/** Between the fields of a word and floats from 0 or -1 to 1. */
function normalized(packing: Glsl, unpacking: Glsl, width: number, isSigned: boolean): TranslateTable {
  const [steps, lowest] = [2 ** (width - Number(isSigned)) - 1, isSigned ? '-1' : '0'];
  const pack: Translate = (site, cx) => {
    const field = (x: Atom, i: number): string =>
      `(roundHalfToEven(R(${clamp(x, lowest, '1')}*${steps}))&${2 ** width - 1})<<${i * width}`;
    return [cx.code.let('i', cx.operand(site, 0).map(field).join('|'))];
  };
  const unpack: Translate = (site, cx) =>
    Array.from({ length: 32 / width }, (_, i) => {
      const field = `${cx.operand(site, 0)[0]}<<${32 - width * (i + 1)}${isSigned ? '>>' : '>>>'}${32 - width}`;
      return cx.code.let('f', `R(max((${field})/${steps},-1))`);
    });
  return [
    [packing, pack],
    [unpacking, unpack],
  ];
}

const tableOf = (formulas: ReadonlyMap<number, Formula>): TranslateTable =>
  [...formulas].map(([code, formula]) => [code, eachComponent(formula)]);

export const ARITHMETIC: TranslateTable = [
  ...tableOf(CORE_FORMULAS),
  [Op.Bitcast, bitcast],
  [Op.Any, across('|')],
  [Op.All, across('&')],
];

export const GLSL_ARITHMETIC: TranslateTable = [
  ...tableOf(GLSL_FORMULAS),
  ...normalized(Glsl.PackSnorm4x8, Glsl.UnpackSnorm4x8, 8, true),
  ...normalized(Glsl.PackUnorm4x8, Glsl.UnpackUnorm4x8, 8, false),
  ...normalized(Glsl.PackSnorm2x16, Glsl.UnpackSnorm2x16, 16, true),
  ...normalized(Glsl.PackUnorm2x16, Glsl.UnpackUnorm2x16, 16, false),
];
