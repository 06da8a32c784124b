import { encodeFloat, exponentOf, isNormal } from '../../semantics/values/floats';
import type { Constant } from '../../semantics/constants/folder';

import type { Id, Inst } from '../../ir/handles';
import { FPFastMathMode, Op } from '../../spirv/generated/enums';
import type { Matcher } from '../matcher';
import { expression, type Outcome, type Simplification } from '../simplification';
import { ASSUMES_FINITE, EXACT, IGNORES_ZERO_SIGN, inexact } from './arithmetic';
import { MATRIX_PRODUCTS } from './matrices';

const SCALAR_PRODUCTS: readonly Op[] = [Op.VectorTimesScalar, Op.MatrixTimesScalar];

/** The operand that a product or quotient scales by `factor`. */
function scaledBy(m: Matcher, inst: Inst, factor: number): Id | undefined {
  const match = (a: Id, b: Id): Id | undefined => (m.float(b) === factor ? a : undefined);
  return m.ir.op(inst) === Op.FMul ? m.eitherWay(inst, match) : match(m.operand(inst, 0), m.operand(inst, 1));
}

function isPowerOfTwo(x: number): boolean {
  return Math.abs(x) === 2 ** exponentOf(x);
}

function multiplyByReciprocal(m: Matcher, inst: Inst, accepts: (divisor: number) => boolean): Outcome {
  const divisor = m.constant(m.operand(inst, 1));
  if (!divisor || !m.floats(divisor).every(accepts)) return undefined;
  const id = m.ir.id(inst);
  const one = m.filled(divisor.type, encodeFloat(1, m.widthOf(id)))!;
  const reciprocal = m.folder.compute(Op.FDiv, divisor.type, [one, divisor]);
  const width = m.workingWidth(inst);
  const isInRange = (constant: Constant): boolean => m.floats(constant).every((x) => isNormal(x, width));
  return reciprocal && isInRange(divisor) && isInRange(reciprocal)
    ? m.build(Op.FMul, inst, m.operand(inst, 0), reciprocal)
    : undefined;
}

export const FLOAT_RULES: readonly Simplification[] = [
  {
    name: 'float-add-zero',
    reason: '{0} adds or subtracts zero, which changes at most the sign of a zero.',
    ...IGNORES_ZERO_SIGN,
    takesConstant: true,
    codes: [Op.FAdd, Op.FSub],
    match(m, inst) {
      const [a, b] = [m.operand(inst, 0), m.operand(inst, 1)];
      if (m.isFloatZero(b)) return a;
      if (!m.isFloatZero(a)) return undefined;
      return m.ir.op(inst) === Op.FAdd ? b : m.build(Op.FNegate, inst, b);
    },
  },
  {
    name: 'float-times-one',
    reason: '{0} scales by one.',
    ...EXACT,
    takesConstant: true,
    codes: [Op.FMul, Op.FDiv, ...SCALAR_PRODUCTS],
    match: (m, inst) => scaledBy(m, inst, 1),
  },
  {
    name: 'float-times-minus-one',
    reason: '{0} scales by minus one, which only changes the sign.',
    ...EXACT,
    takesConstant: true,
    codes: [Op.FMul, Op.FDiv, Op.VectorTimesScalar],
    match(m, inst) {
      const scaled = scaledBy(m, inst, -1);
      return scaled && m.build(Op.FNegate, inst, scaled);
    },
  },
  {
    name: 'float-times-zero',
    reason: '{0} multiplies by zero or divides zero, which gives zero for all finite operands.',
    ...ASSUMES_FINITE,
    takesConstant: true,
    codes: [Op.FMul, Op.FDiv, Op.Dot, Op.OuterProduct, ...SCALAR_PRODUCTS, ...MATRIX_PRODUCTS],
    match(m, inst) {
      const [a, b] = [m.operand(inst, 0), m.operand(inst, 1)];
      // Two constants that did not fold give a NaN, and may be meant to.
      if (m.constant(a) && m.constant(b)) return undefined;
      const isZero = m.isFloatZero(a) || (m.ir.op(inst) !== Op.FDiv && m.isFloatZero(b));
      return isZero ? m.filled(m.ir.type(inst), 0n) : undefined;
    },
  },
  {
    name: 'float-double-negation',
    reason: '{0} negates a negation.',
    ...EXACT,
    codes: [Op.FNegate],
    match: (m, inst) => m.under(m.operand(inst, 0), Op.FNegate),
  },
  {
    name: 'divide-by-power-of-two',
    reason: '{0} divides by a power of two, and multiplying by its reciprocal gives the same.',
    ...EXACT,
    takesConstant: true,
    codes: [Op.FDiv],
    match: (m, inst) => multiplyByReciprocal(m, inst, isPowerOfTwo),
  },
  {
    name: 'divide-by-constant',
    reason: '{0} divides by a constant, and multiplying by its reciprocal is cheaper.',
    ...inexact(FPFastMathMode.AllowRecip),
    takesConstant: true,
    codes: [Op.FDiv],
    // Doubles must be at least as precise as floats, but those who use them expect correct rounding.
    match: (m, inst) => multiplyByReciprocal(m, inst, () => m.widthOf(m.ir.id(inst)) < 64),
  },
  {
    name: 'dot-with-unit-vector',
    reason: '{0} takes the dot product with an axis, which picks one component.',
    ...ASSUMES_FINITE,
    takesConstant: true,
    codes: [Op.Dot],
    match(m, inst) {
      const [vector, axis] = m.withConstant(inst) ?? [];
      if (!vector || !axis || m.typeOf(vector)?.width !== m.widthOf(m.ir.id(inst))) return undefined;
      const weights = m.floats(axis);
      const index = weights.indexOf(1);
      const isAxis = index >= 0 && weights.every((weight, i) => weight === 0 || i === index);
      return isAxis ? expression(Op.CompositeExtract, m.ir.type(inst), vector, index) : undefined;
    },
  },
];
