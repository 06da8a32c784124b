import { Op } from '../../../spirv/generated/enums';
import { isFixedConstant } from '../../../spirv/opcodes';
import { isReference } from '../module/context';
import { numericName } from '../module/types';
import { call, Code, Precision, type Scalar } from '../text/code';
import { binary, choice, FLOAT_ORDER, not, unary } from '../text/syntax';
import type { Operation, Writer } from './operation';

/** GLSL spreads a scalar over the other operand by itself. */
export function unspread(code: Code): Code {
  return code.form === 'splat' ? code.left! : code;
}

/** `scalar` is the signedness that it computes with, if that matters. */
function arithmetic(sign: string, scalar?: Scalar): Writer {
  return (it) => {
    const own = scalar ?? it.type.scalar;
    const [left, right] = [it.as(0, own), it.as(1, own)];
    if (!it.type.scalar) return undefined;
    if (!it.typeAt(0).isVector || !it.typeAt(1).isVector) return it.result(binary(left, sign, right), own);
    return it.result(
      right.form === 'splat' ? binary(left, sign, right.left!) : binary(unspread(left), sign, right),
      own,
    );
  };
}

function shift(sign: string, scalar?: Scalar): Writer {
  return (it) => {
    const own = scalar ?? it.type.scalar;
    return it.result(binary(it.as(0, own), sign, unspread(it.amount(1))), own);
  };
}

const LANE_COMPARISONS: Readonly<Record<string, string>> = {
  '==': 'equal',
  '!=': 'notEqual',
  '<': 'lessThan',
  '>': 'greaterThan',
  '<=': 'lessThanEqual',
  '>=': 'greaterThanEqual',
};

function comparison(sign: string, scalar?: Scalar): Writer {
  return (it) => {
    const own = scalar ?? it.typeAt(it.constant(0) === undefined ? 0 : 1).scalar;
    const [left, right] = [it.as(0, own), it.as(1, own)];
    if (it.type.isVector) return call(LANE_COMPARISONS[sign], [left, right]).at(Precision.None);
    const code = binary(left, sign, right);
    if (own === 'float' && sign !== '==' && sign !== '!=') code.form = FLOAT_ORDER;
    return code;
  };
}

function negation(it: Operation, code: Code): Code {
  return it.type.isVector ? call('not', [code]) : not(code);
}

/** True for a NaN, where the opposite order is false. */
function unordered(opposite: string): Writer {
  const ordered = comparison(opposite);
  return (it) => negation(it, ordered(it)!);
}

function logical(sign: string): Writer {
  return (it) => (it.type.isVector ? undefined : binary(it.value(0), sign, it.value(1)));
}

function conversion(from: Scalar, to: Scalar): Writer {
  return (it) => {
    if (!it.type.scalar || !it.typeAt(0).scalar) return undefined;
    return it.result(call(numericName(to, it.type.width, it.type.count), [it.as(0, from)]), to);
  };
}

/** By the two types, without their signs. */
const REINTERPRETATIONS: Readonly<Partial<Record<string, string>>> = {
  'uvec2 uint64_t': 'packUint2x32',
  'uint64_t uvec2': 'unpackUint2x32',
  'uvec2 double': 'packDouble2x32',
  'double uvec2': 'unpackDouble2x32',
  'f16vec2 uint': 'packFloat2x16',
  'uint f16vec2': 'unpackFloat2x16',
  'u16vec2 uint': 'pack32',
  'u8vec4 uint': 'pack32',
  'uint u16vec2': 'unpack16',
  'uint u8vec4': 'unpack8',
};

function bitcast(it: Operation): Code | undefined {
  const [from, to] = [it.typeAt(0), it.type];
  if (isReference(from) || isReference(to)) return address(it);
  if (!from.scalar || !to.scalar) return undefined;
  if (from.width !== to.width) {
    const [a, b] = [from, to].map(({ isInteger, width, count }) =>
      numericName(isInteger ? 'uint' : 'float', width, count),
    );
    const name = REINTERPRETATIONS[`${a} ${b}`];
    return name === undefined ? undefined : it.result(call(name, [it.as(0, 'uint')]), 'uint');
  }
  if (from.isInteger === to.isInteger) return it.as(0, to.scalar);
  const [source, target] = [from, to].map(({ scalar, width }) => numericName(scalar!, width, 1).replace('_t', ''));
  return call(`${source}BitsTo${target[0].toUpperCase()}${target.slice(1)}`, [it.value(0)]).at(
    it.cx.precision(to, false),
  );
}

function address(it: Operation): Code | undefined {
  const types = [it.typeAt(0), it.type];
  if (!types.every((type) => isReference(type) || (type.isInteger && type.width * type.count === 64))) return undefined;
  const { width, count, isInteger } = it.type;
  const name = isInteger ? numericName('uint', width, count) : it.cx.typeCode(it.type);
  return it.result(call(name, [it.as(0, 'uint')]), 'uint');
}

function select(it: Operation): Code {
  const condition = it.value(0);
  if (it.typeAt(0).isVector && condition.form !== 'splat') return call('mix', [it.value(2), it.value(1), condition]);
  return choice(unspread(condition), it.value(1), it.value(2));
}

const modulo = arithmetic('%', 'int');

/** glslang folds `%` of literals as a remainder, which is another number if one is negative. */
function signedModulo(it: Operation): Code | undefined {
  const isLiteral = (index: number): boolean => isFixedConstant(it.ir.opOf(it.id(index)));
  return isLiteral(0) && isLiteral(1) && [0, 1].some((index) => it.as(index, 'int').text.includes('-'))
    ? undefined
    : modulo(it);
}

/** In a specialization constant, where no intrinsic can stand. */
function remainder(it: Operation): Code | undefined {
  if (it.ir.functionOf(it.inst)) return undefined;
  const [a, b] = [it.as(0, 'int'), it.as(1, 'int')];
  return it.result(binary(a, '-', binary(b, '*', binary(a, '/', b))), 'int');
}

const product = arithmetic('*');

export const OPERATORS: readonly (readonly [Op, Writer])[] = [
  [Op.IAdd, arithmetic('+')],
  [Op.FAdd, arithmetic('+')],
  [Op.ISub, arithmetic('-')],
  [Op.FSub, arithmetic('-')],
  [Op.IMul, product],
  [Op.FMul, product],
  [Op.VectorTimesScalar, product],
  [Op.MatrixTimesScalar, product],
  [Op.VectorTimesMatrix, product],
  [Op.MatrixTimesVector, product],
  [Op.MatrixTimesMatrix, product],
  [Op.FDiv, arithmetic('/')],
  [Op.UDiv, arithmetic('/', 'uint')],
  [Op.SDiv, arithmetic('/', 'int')],
  [Op.UMod, arithmetic('%', 'uint')],
  [Op.SMod, signedModulo],
  [Op.SRem, remainder],
  [Op.BitwiseAnd, arithmetic('&')],
  [Op.BitwiseOr, arithmetic('|')],
  [Op.BitwiseXor, arithmetic('^')],
  [Op.ShiftLeftLogical, shift('<<')],
  [Op.ShiftRightLogical, shift('>>', 'uint')],
  [Op.ShiftRightArithmetic, shift('>>', 'int')],
  [Op.SNegate, (it) => unary('-', it.as(0, it.type.scalar))],
  [Op.FNegate, (it) => unary('-', it.value(0))],
  [Op.Not, (it) => unary('~', it.as(0, it.type.scalar))],
  [Op.LogicalNot, (it) => negation(it, it.value(0))],
  [Op.LogicalAnd, logical('&&')],
  [Op.LogicalOr, logical('||')],
  [Op.LogicalEqual, comparison('==')],
  [Op.LogicalNotEqual, comparison('!=')],
  [Op.IEqual, comparison('==')],
  [Op.INotEqual, comparison('!=')],
  [Op.ULessThan, comparison('<', 'uint')],
  [Op.SLessThan, comparison('<', 'int')],
  [Op.UGreaterThan, comparison('>', 'uint')],
  [Op.SGreaterThan, comparison('>', 'int')],
  [Op.ULessThanEqual, comparison('<=', 'uint')],
  [Op.SLessThanEqual, comparison('<=', 'int')],
  [Op.UGreaterThanEqual, comparison('>=', 'uint')],
  [Op.SGreaterThanEqual, comparison('>=', 'int')],
  [Op.FOrdEqual, comparison('==')],
  [Op.FUnordNotEqual, comparison('!=')],
  [Op.FOrdLessThan, comparison('<')],
  [Op.FOrdGreaterThan, comparison('>')],
  [Op.FOrdLessThanEqual, comparison('<=')],
  [Op.FOrdGreaterThanEqual, comparison('>=')],
  [Op.FUnordLessThan, unordered('>=')],
  [Op.FUnordGreaterThan, unordered('<=')],
  [Op.FUnordLessThanEqual, unordered('>')],
  [Op.FUnordGreaterThanEqual, unordered('<')],
  [Op.ConvertFToU, conversion('float', 'uint')],
  [Op.ConvertFToS, conversion('float', 'int')],
  [Op.ConvertSToF, conversion('int', 'float')],
  [Op.ConvertUToF, conversion('uint', 'float')],
  [Op.UConvert, conversion('uint', 'uint')],
  [Op.SConvert, conversion('int', 'int')],
  [Op.FConvert, conversion('float', 'float')],
  [Op.Bitcast, bitcast],
  [Op.ConvertUToPtr, address],
  [Op.ConvertPtrToU, address],
  [Op.Select, select],
];
