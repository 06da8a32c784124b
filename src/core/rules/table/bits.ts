import { possibleBits, shiftAmount, smear } from '../../analysis/known-bits';
import type { Id, Inst } from '../../ir/handles';
import { glsl, SHIFTS } from '../../semantics/codes';
import { Glsl, Op } from '../../spirv/generated/enums';
import type { Matcher } from '../matcher';
import type { Simplification } from '../simplification';

/** The operands of a commutative operation, if one is the same number in every component. */
function withBits(m: Matcher, inst: Inst): readonly [variable: Id, bits: bigint] | undefined {
  return m.eitherWay(inst, (a, b) => {
    const bits = m.bits(b);
    return bits === undefined ? undefined : ([a, bits] as const);
  });
}

/** An operand of `id` that agrees with it in all the bits of `mask`. */
function sameUnderMask(m: Matcher, id: Id, mask: bigint): Id | undefined {
  const op = m.ir.opOf(id);
  const isSum = op === Op.IAdd || op === Op.ISub;
  const def = (isSum || op === Op.BitwiseOr || op === Op.BitwiseXor) && m.def(id, op);
  if (!def) return undefined;
  // In a sum, a bit carries into all those above it.
  const reach = isSum ? smear(mask) : mask;
  const match = (a: Id, b: Id): Id | undefined => ((m.bits(b) ?? possibleBits(m.folder, b)) & reach ? undefined : a);
  return op === Op.ISub ? match(m.operand(def, 0), m.operand(def, 1)) : m.eitherWay(def, match);
}

export const BIT_RULES: readonly Simplification[] = [
  {
    name: 'redundant-mask',
    reason: 'The mask of {0} keeps all the bits that its operand can have, or none of them.',
    takesConstant: true,
    codes: [Op.BitwiseAnd],
    match(m, inst) {
      const [variable, mask] = withBits(m, inst) ?? [];
      if (!variable || mask === undefined) return undefined;
      const possible = possibleBits(m.folder, variable);
      if ((possible & mask) === possible) return variable;
      return possible & mask ? undefined : m.filled(m.ir.type(inst), 0n);
    },
  },
  {
    name: 'masked-operation',
    reason: 'The mask of {0} clears every bit that the operation before it could change.',
    takesConstant: true,
    codes: [Op.BitwiseAnd],
    match(m, inst) {
      const [variable, mask] = withBits(m, inst) ?? [];
      const source = variable && mask !== undefined && sameUnderMask(m, variable, mask);
      return source ? m.build(Op.BitwiseAnd, inst, source, m.otherOperand(inst, variable)) : undefined;
    },
  },
  {
    name: 'already-below',
    reason: 'The operand of {0} is always below its constant.',
    takesConstant: true,
    codes: [Op.UMod, Op.UDiv, glsl(Glsl.UMin)],
    match(m, inst) {
      const variable = m.operand(inst, 0);
      const limit = m.bits(m.operand(inst, 1));
      if (limit === undefined || possibleBits(m.folder, variable) >= limit) return undefined;
      return m.ir.op(inst) === Op.UDiv ? m.filled(m.ir.type(inst), 0n) : variable;
    },
  },
  {
    name: 'combine-shifts',
    reason: '{0} shifts a value that was already shifted the same way by a constant.',
    takesConstant: true,
    codes: SHIFTS,
    match(m, inst) {
      const second = shiftAmount(m.folder, inst);
      const inner = second !== undefined && m.def(m.operand(inst, 0), m.code(inst));
      const first = inner ? shiftAmount(m.folder, inner) : undefined;
      if (!inner || first === undefined) return undefined;
      const last = BigInt(m.widthOf(m.ir.id(inst)) - 1);
      const total = first + second;
      if (total > last && m.ir.op(inst) !== Op.ShiftRightArithmetic) return m.filled(m.ir.type(inst), 0n);
      const amount = m.filled(m.ir.typeOf(m.operand(inst, 1)), total > last ? last : total)!;
      return m.build(m.code(inst), inst, m.operand(inner, 0), amount);
    },
  },
  {
    name: 'shift-there-and-back',
    reason: '{0} shifts a value back to where it was, which only clears the bits that fell out.',
    takesConstant: true,
    codes: [Op.ShiftLeftLogical, Op.ShiftRightLogical],
    match(m, inst) {
      const isLeft = m.ir.op(inst) === Op.ShiftLeftLogical;
      const amount = shiftAmount(m.folder, inst);
      const inner =
        amount !== undefined && m.def(m.operand(inst, 0), isLeft ? Op.ShiftRightLogical : Op.ShiftLeftLogical);
      if (!inner || shiftAmount(m.folder, inner) !== amount) return undefined;
      const mask = m.filled(m.ir.type(inst), possibleBits(m.folder, m.ir.id(inst)))!;
      return m.build(Op.BitwiseAnd, inst, m.operand(inner, 0), mask);
    },
  },
  {
    name: 'shift-as-factor',
    reason: '{0} and its operand scale by a constant and by a power of two, which one multiplication can do.',
    takesConstant: true,
    codes: [Op.IMul, Op.ShiftLeftLogical],
    match(m, inst) {
      const isShift = m.ir.op(inst) === Op.ShiftLeftLogical;
      const product = isShift ? m.def(m.operand(inst, 0), Op.IMul) : inst;
      const [scaled, factor] = (product && withBits(m, product)) || [];
      if (!scaled || factor === undefined) return undefined;
      const shift = isShift ? inst : m.def(scaled, Op.ShiftLeftLogical);
      const amount = shift ? shiftAmount(m.folder, shift) : undefined;
      if (amount === undefined) return undefined;
      const combined = m.filled(m.ir.type(inst), BigInt.asUintN(m.widthOf(scaled), factor << amount))!;
      return m.build(Op.IMul, inst, isShift ? scaled : m.operand(shift, 0), combined);
    },
  },
];
