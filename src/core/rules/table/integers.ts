import { allOnes } from '../../semantics/values/values';
import type { Id } from '../../ir/handles';
import { Op } from '../../spirv/generated/enums';
import type { Matcher } from '../matcher';
import type { Simplification } from '../simplification';

function isMinusOne(m: Matcher, id: Id): boolean {
  const bits = m.bits(id);
  return bits !== undefined && bits === allOnes(m.widthOf(id));
}

export const INTEGER_RULES: readonly Simplification[] = [
  {
    name: 'remainder-by-one',
    reason: 'Dividing by one leaves no remainder for {0}.',
    takesConstant: true,
    codes: [Op.UMod, Op.SRem, Op.SMod],
    match: (m, inst) => (m.bits(m.operand(inst, 1)) === 1n ? m.filled(m.ir.type(inst), 0n) : undefined),
  },
  {
    name: 'integer-negation',
    reason: '{0} subtracts from zero, or scales by minus one.',
    takesConstant: true,
    codes: [Op.ISub, Op.IMul, Op.SDiv],
    match(m, inst) {
      const [a, b] = [m.operand(inst, 0), m.operand(inst, 1)];
      const op = m.ir.op(inst);
      if (op === Op.ISub) return m.bits(a) === 0n ? m.build(Op.SNegate, inst, b) : undefined;
      if (isMinusOne(m, b)) return m.build(Op.SNegate, inst, a);
      return op === Op.IMul && isMinusOne(m, a) ? m.build(Op.SNegate, inst, b) : undefined;
    },
  },
  {
    name: 'xor-with-ones',
    reason: '{0} flips every bit.',
    takesConstant: true,
    codes: [Op.BitwiseXor],
    match: (m, inst) => m.eitherWay(inst, (a, b) => (isMinusOne(m, b) ? m.build(Op.Not, inst, a) : undefined)),
  },
  {
    name: 'xor-cancels',
    reason: '{0} flips the same bits a second time.',
    codes: [Op.BitwiseXor],
    match: (m, inst) =>
      m.eitherWay(inst, (a, b) => {
        const inner = m.def(a, Op.BitwiseXor);
        return inner ? m.otherOperand(inner, b) : undefined;
      }),
  },
  {
    name: 'remainder-from-quotient',
    reason: '{0} subtracts the whole multiples of a divisor, which leaves the remainder.',
    codes: [Op.ISub],
    match(m, inst) {
      const dividend = m.operand(inst, 0);
      const product = m.soleDef(m.operand(inst, 1), Op.IMul, inst);
      if (!product) return undefined;
      return m.eitherWay(product, (quotient, divisor) => {
        const division = m.soleDef(quotient, Op.UDiv, product);
        const isSame = division && m.operand(division, 0) === dividend && m.operand(division, 1) === divisor;
        return isSame && m.ir.type(division) === m.ir.type(inst)
          ? m.build(Op.UMod, inst, dividend, divisor)
          : undefined;
      });
    },
  },
];
