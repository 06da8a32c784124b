import type { Id, Inst } from '../../ir/handles';
import { scalarTypeOf } from '../../ir/types';
import { glsl, INTEGER_COMPARISONS, SHIFTS, type Code } from '../../semantics/codes';
import { Glsl, Op } from '../../spirv/generated/enums';
import type { Matcher } from '../matcher';
import type { Outcome, Simplification, Term } from '../simplification';
import { EXACT } from './arithmetic';

/** The opcode says how these read their operands, whose types may have either sign; so may the result's. */
const SIGN_BLIND_ARITHMETIC: readonly Code[] = [
  Op.SNegate,
  Op.IAdd,
  Op.ISub,
  Op.IMul,
  Op.SDiv,
  Op.SRem,
  Op.SMod,
  Op.BitwiseAnd,
  Op.BitwiseOr,
  Op.BitwiseXor,
  Op.Not,
  ...SHIFTS,
];

function isUnsigned({ ir }: Matcher, type: Id): boolean {
  return ir.literal(ir.def(scalarTypeOf(ir, type)), 1) === 0;
}

/** Whether both are integers that differ at most in sign. */
function haveSameBits(m: Matcher, a: Id, b: Id): boolean {
  return m.isInteger(a) && m.isInteger(b) && m.widthOf(a) === m.widthOf(b);
}

function withoutSignCast(m: Matcher, id: Id): Id {
  const def = m.ir.def(id);
  return m.ir.op(def) === Op.Bitcast && haveSameBits(m, id, m.operand(def, 0)) ? m.under(id, Op.Bitcast) || id : id;
}

function combineResizes(m: Matcher, inst: Inst): Outcome {
  const middle = m.operand(inst, 0);
  const inner = m.def(middle, Op.UConvert) || m.def(middle, Op.SConvert);
  if (!inner) return undefined;
  const source = m.operand(inner, 0);
  const [from, via, to] = [source, middle, m.ir.id(inst)].map((id) => m.widthOf(id));
  if (!from || !via || (via < from && to > via)) return undefined;
  if (to === from) return source;
  if (to < from) return m.build(m.code(inst), inst, source);
  // The inner extension decides the new bits, except that zeros on top of a sign extension are neither kind.
  const extension = m.ir.op(inner);
  if (extension === Op.SConvert)
    return to > via && m.ir.op(inst) === Op.UConvert ? undefined : m.build(extension, inst, source);
  return isUnsigned(m, m.ir.type(inst)) ? m.build(extension, inst, source) : undefined;
}

export const CONVERSION_RULES: readonly Simplification[] = [
  {
    name: 'bitcast-of-bitcast',
    reason: '{0} casts bits that were already cast.',
    codes: [Op.Bitcast],
    match(m, inst) {
      const source = m.under(m.operand(inst, 0), Op.Bitcast);
      return source && m.typeOf(source) && m.build(Op.Bitcast, inst, source);
    },
  },
  {
    name: 'sign-cast-of-result',
    reason: '{0} only changes the sign in the type of a result, which the operation can give directly.',
    codes: [Op.Bitcast],
    match(m, inst) {
      const operand = m.operand(inst, 0);
      const op = m.ir.opOf(operand);
      const isBlind = SIGN_BLIND_ARITHMETIC.includes(op) && haveSameBits(m, operand, m.ir.id(inst));
      const def = isBlind && m.soleDef(operand, op, inst);
      return def ? m.build(op, inst, ...m.ir.args(def)) : undefined;
    },
  },
  {
    name: 'sign-cast-of-operand',
    reason: '{0} takes integers of either sign, so its operand needs no cast.',
    takesResultOf: [Op.Bitcast],
    codes: [...SIGN_BLIND_ARITHMETIC, ...INTEGER_COMPARISONS, Op.ConvertSToF, Op.ConvertUToF, Op.SConvert, Op.UConvert],
    match(m, inst) {
      const operands = m.ir.args(inst);
      const sources: Term[] = operands.map((id) => withoutSignCast(m, id));
      return sources.some((source, i) => source !== operands[i]) ? m.build(m.code(inst), inst, ...sources) : undefined;
    },
  },
  {
    name: 'combine-resizes',
    reason: '{0} changes the width of an integer whose width was just changed.',
    codes: [Op.UConvert, Op.SConvert],
    match: combineResizes,
  },
  {
    name: 'convert-after-widening',
    reason: '{0} converts a float that was only widened, which lost nothing.',
    ...EXACT,
    codes: [Op.FConvert],
    match(m, inst) {
      const { ir } = m;
      const source = m.under(m.operand(inst, 0), Op.FConvert);
      if (!m.typeOf(source) || m.widthOf(source) >= m.widthOf(m.operand(inst, 0))) return undefined;
      return ir.typeOf(source) === ir.type(inst) ? source : m.build(Op.FConvert, inst, source);
    },
  },
  {
    name: 'truncate-before-conversion',
    reason: '{0} rounds toward zero by itself.',
    ...EXACT,
    codes: [Op.ConvertFToS, Op.ConvertFToU],
    match(m, inst) {
      const source = m.under(m.operand(inst, 0), glsl(Glsl.Trunc));
      return source && m.build(m.code(inst), inst, source);
    },
  },
];
