import type { Inst } from '../../ir/handles';
import { FPFastMathMode, Op } from '../../spirv/generated/enums';
import type { Matcher } from '../matcher';
import type { Outcome, Simplification } from '../simplification';
import {
  DISTRIBUTES,
  EXACT,
  FLOATS,
  IGNORES_ZERO_SIGN,
  inexact,
  INTEGERS,
  onFloats,
  type Arithmetic,
} from './arithmetic';

const CANCELS = inexact(
  FPFastMathMode.AllowReassoc | FPFastMathMode.NSZ | FPFastMathMode.NotNaN | FPFastMathMode.NotInf,
);

function cancel(m: Matcher, inst: Inst, { add, subtract, negate }: Arithmetic): Outcome {
  if (m.ir.op(inst) === add) {
    return m.eitherWay(inst, (a, b) => {
      const difference = m.def(a, subtract);
      return difference && m.operand(difference, 1) === b ? m.operand(difference, 0) : undefined;
    });
  }
  const [a, b] = [m.operand(inst, 0), m.operand(inst, 1)];
  const [sumInA, sumInB] = [m.def(a, add), m.def(b, add)];
  if (sumInA && m.otherOperand(sumInA, b)) return m.otherOperand(sumInA, b);
  if (sumInB && m.otherOperand(sumInB, a)) return m.build(negate, inst, m.otherOperand(sumInB, a));
  const [differenceInA, differenceInB] = [m.def(a, subtract), m.def(b, subtract)];
  if (differenceInB && m.operand(differenceInB, 0) === a) return m.operand(differenceInB, 1);
  return differenceInA && m.operand(differenceInA, 0) === b
    ? m.build(negate, inst, m.operand(differenceInA, 1))
    : undefined;
}

function factor(m: Matcher, inst: Inst, multiply: Op): Outcome {
  const left = m.soleDef(m.operand(inst, 0), multiply, inst);
  const right = left && m.soleDef(m.operand(inst, 1), multiply, inst);
  if (!right || left === right) return undefined;
  if (multiply === Op.VectorTimesScalar) {
    const scale = m.operand(left, 1);
    if (scale !== m.operand(right, 1)) return undefined;
    return m.build(multiply, inst, m.build(m.code(inst), inst, m.operand(left, 0), m.operand(right, 0)), scale);
  }
  return m.eitherWay(left, (common, rest) => {
    const otherRest = m.otherOperand(right, common);
    return otherRest ? m.build(multiply, inst, common, m.build(m.code(inst), inst, rest, otherRest)) : undefined;
  });
}

function sumRules(arithmetic: Arithmetic): Simplification[] {
  const { name, isFloat, add, subtract, multiply, negate } = arithmetic;
  const products = isFloat ? [multiply, Op.FDiv, Op.VectorTimesScalar] : [multiply];
  return [
    {
      name: `${name}-terms-cancel`,
      reason: '{0} adds and subtracts the same value.',
      ...onFloats(arithmetic, CANCELS),
      takesResultOf: [add, subtract],
      codes: [add, subtract],
      match(m, inst) {
        // Adding and subtracting a float constant is a way to round, so reassociation judges those by their size.
        const hasConstant = m.constant(m.operand(inst, 0)) ?? m.constant(m.operand(inst, 1));
        return isFloat && hasConstant ? undefined : cancel(m, inst, arithmetic);
      },
    },
    {
      name: `${name}-negated-term`,
      reason: '{0} can take the sign of its negated operand into its own operation.',
      ...onFloats(arithmetic, EXACT),
      takesResultOf: [negate],
      codes: [add, subtract],
      match(m, inst) {
        const [a, b] = [m.operand(inst, 0), m.operand(inst, 1)];
        const isSum = m.ir.op(inst) === add;
        const underB = m.under(b, negate);
        if (underB) return m.build(isSum ? subtract : add, inst, a, underB);
        const underA = isSum && m.under(a, negate);
        return underA ? m.build(subtract, inst, b, underA) : undefined;
      },
    },
    {
      name: `${name}-negated-difference`,
      reason: '{0} negates a difference, which is the difference the other way round.',
      ...onFloats(arithmetic, IGNORES_ZERO_SIGN),
      codes: [negate],
      match(m, inst) {
        const difference = m.soleDef(m.operand(inst, 0), subtract, inst);
        return difference ? m.build(subtract, inst, m.operand(difference, 1), m.operand(difference, 0)) : undefined;
      },
    },
    {
      name: `${name}-negated-factor`,
      reason: 'The sign of a negated operand of {0} cancels against the other, or goes into a constant.',
      ...onFloats(arithmetic, EXACT),
      takesResultOf: [negate],
      codes: products,
      match(m, inst) {
        const operands = [m.operand(inst, 0), m.operand(inst, 1)];
        if (!operands.some((id) => m.ir.opOf(id) === negate)) return undefined;
        const [a, b] = operands.map((id) => {
          const constant = m.constant(id);
          return constant ? m.folder.compute(negate, constant.type, [constant]) : m.under(id, negate);
        });
        return a && b ? m.build(m.code(inst), inst, a, b) : undefined;
      },
    },
    {
      name: `${name}-negated-product`,
      reason: '{0} negates a product with a constant, so the constant can take the sign.',
      ...onFloats(arithmetic, EXACT),
      codes: [negate],
      match(m, inst) {
        const operand = m.operand(inst, 0);
        const product = products.includes(m.ir.opOf(operand)) && m.soleDef(operand, m.ir.opOf(operand), inst);
        if (!product) return undefined;
        const [a, b] = [m.operand(product, 0), m.operand(product, 1)];
        const constant = m.constant(b) ?? m.constant(a);
        const negated = constant && m.folder.compute(negate, constant.type, [constant]);
        return negated && m.build(m.code(product), inst, ...(m.constant(b) ? [a, negated] : [negated, b]));
      },
    },
    {
      name: `${name}-common-factor`,
      reason: 'Both terms of {0} have the same factor, so one multiplication does.',
      ...onFloats(arithmetic, DISTRIBUTES),
      takesResultOf: [multiply, Op.VectorTimesScalar],
      codes: [add, subtract],
      match: (m, inst) => factor(m, inst, multiply) ?? (isFloat ? factor(m, inst, Op.VectorTimesScalar) : undefined),
    },
  ];
}

export const SUM_RULES: readonly Simplification[] = [INTEGERS, FLOATS].flatMap(sumRules);
