import type { Id, Inst } from '../../ir/handles';
import { glsl, SHIFTS } from '../../semantics/codes';
import { allOnes } from '../../semantics/values/values';
import { Glsl, Op } from '../../spirv/generated/enums';
import type { Matcher } from '../matcher';
import type { Simplification } from '../simplification';

/** The least run of ones from bit 0 that covers `bits`. */
function smear(bits: bigint): bigint {
  return bits === 0n ? 0n : allOnes(bits.toString(2).length);
}

/** The operands of a commutative operation, if one is the same number in every component. */
function withBits(m: Matcher, inst: Inst): readonly [variable: Id, bits: bigint] | undefined {
  return m.eitherWay(inst, (a, b) => {
    const bits = m.bits(b);
    return bits === undefined ? undefined : ([a, bits] as const);
  });
}

/** A shift's constant amount, unless that leaves the result undefined. */
function shiftAmount(m: Matcher, shift: Inst): bigint | undefined {
  const amount = m.bits(m.operand(shift, 1));
  return amount !== undefined && amount < m.widthOf(m.ir.id(shift)) ? amount : undefined;
}

/** The bits that an integer may have set, as far as its own instruction shows. Also its greatest unsigned value. */
export function possibleBits(m: Matcher, id: Id): bigint {
  const def = m.ir.def(id);
  const all = allOnes(m.widthOf(id));
  switch (m.code(def)) {
    case Op.BitwiseAnd:
      return withBits(m, def)?.[1] ?? all;
    case glsl(Glsl.UMin):
      return smear(withBits(m, def)?.[1] ?? all);
    case Op.ShiftRightLogical:
      return all >> (shiftAmount(m, def) ?? 0n);
    case Op.ShiftLeftLogical:
      return all & (all << (shiftAmount(m, def) ?? 0n));
    case Op.UMod: {
      const divisor = m.bits(m.operand(def, 1));
      return divisor ? smear(divisor - 1n) : all;
    }
    case Op.UConvert:
      return all & allOnes(m.widthOf(m.operand(def, 0)) || 64);
    case Op.BitFieldUExtract: {
      const count = m.bits(m.operand(def, 2));
      return count !== undefined && count < 64n ? all & allOnes(Number(count)) : all;
    }
    case Op.Select:
      return (m.bits(m.operand(def, 1)) ?? all) | (m.bits(m.operand(def, 2)) ?? all);
    default:
      return all;
  }
}

/** An operand of `id` that agrees with it in all the bits of `mask`. */
function sameUnderMask(m: Matcher, id: Id, mask: bigint): Id | undefined {
  const op = m.ir.opOf(id);
  const isSum = op === Op.IAdd || op === Op.ISub;
  const def = (isSum || op === Op.BitwiseOr || op === Op.BitwiseXor) && m.def(id, op);
  if (!def) return undefined;
  // In a sum, a bit carries into all those above it.
  const reach = isSum ? smear(mask) : mask;
  const match = (a: Id, b: Id): Id | undefined => ((m.bits(b) ?? possibleBits(m, b)) & reach ? undefined : a);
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
      const possible = possibleBits(m, variable);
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
      if (limit === undefined || possibleBits(m, variable) >= limit) return undefined;
      return m.ir.op(inst) === Op.UDiv ? m.filled(m.ir.type(inst), 0n) : variable;
    },
  },
  {
    name: 'combine-shifts',
    reason: '{0} shifts a value that was already shifted the same way by a constant.',
    takesConstant: true,
    codes: SHIFTS,
    match(m, inst) {
      const second = shiftAmount(m, inst);
      const inner = second !== undefined && m.def(m.operand(inst, 0), m.code(inst));
      const first = inner ? shiftAmount(m, inner) : undefined;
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
      const amount = shiftAmount(m, inst);
      const inner =
        amount !== undefined && m.def(m.operand(inst, 0), isLeft ? Op.ShiftRightLogical : Op.ShiftLeftLogical);
      if (!inner || shiftAmount(m, inner) !== amount) return undefined;
      return m.build(
        Op.BitwiseAnd,
        inst,
        m.operand(inner, 0),
        m.filled(m.ir.type(inst), possibleBits(m, m.ir.id(inst)))!,
      );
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
      const amount = shift ? shiftAmount(m, shift) : undefined;
      if (amount === undefined) return undefined;
      const combined = m.filled(m.ir.type(inst), BigInt.asUintN(m.widthOf(scaled), factor << amount))!;
      return m.build(Op.IMul, inst, isShift ? scaled : m.operand(shift, 0), combined);
    },
  },
];
