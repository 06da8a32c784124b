import { possibleBits } from '../../analysis/known-bits';
import type { Id, Inst } from '../../ir/handles';
import { FLOAT_COMPARISONS, glsl, INTEGER_COMPARISONS } from '../../semantics/codes';
import type { Constant } from '../../semantics/constants/folder';
import { allOnes, sameValue } from '../../semantics/values/values';
import { FPFastMathMode, Glsl, Op } from '../../spirv/generated/enums';
import type { Matcher } from '../matcher';
import type { Simplification } from '../simplification';
import { inexact } from './arithmetic';

const OPPOSITE_PAIRS: readonly (readonly [Op, Op])[] = [
  [Op.LogicalEqual, Op.LogicalNotEqual],
  [Op.IEqual, Op.INotEqual],
  [Op.ULessThan, Op.UGreaterThanEqual],
  [Op.SLessThan, Op.SGreaterThanEqual],
  [Op.UGreaterThan, Op.ULessThanEqual],
  [Op.SGreaterThan, Op.SLessThanEqual],
  // A NaN makes every ordered comparison false, so the opposite of each is an unordered one.
  [Op.FOrdEqual, Op.FUnordNotEqual],
  [Op.FOrdNotEqual, Op.FUnordEqual],
  [Op.FOrdLessThan, Op.FUnordGreaterThanEqual],
  [Op.FOrdGreaterThan, Op.FUnordLessThanEqual],
  [Op.FOrdLessThanEqual, Op.FUnordGreaterThan],
  [Op.FOrdGreaterThanEqual, Op.FUnordLessThan],
];

const OPPOSITES = new Map([...OPPOSITE_PAIRS, ...OPPOSITE_PAIRS.map(([a, b]) => [b, a] as const)]);

const EQUALITIES: readonly Op[] = [Op.IEqual, Op.INotEqual];
const SIGNED_ORDERS: readonly Op[] = [Op.SLessThan, Op.SLessThanEqual, Op.SGreaterThan, Op.SGreaterThanEqual];

/** The result of comparing `variable` with a constant by order, if that is the same at both ends of its range. */
function decideByRange(
  m: Matcher,
  inst: Inst,
  variable: Id,
  ends: readonly (Constant | undefined)[],
): Constant | undefined {
  const [atLow, atHigh] = ends.map((end) => m.folder.evaluate(inst, (id) => (id === variable ? end : m.constant(id))));
  return atLow && atHigh && sameValue(atLow.value, atHigh.value) ? atLow : undefined;
}

function decideInteger(m: Matcher, inst: Inst, variable: Id, bits: bigint): Constant | undefined {
  const op = m.ir.op(inst);
  const possible = possibleBits(m.folder, variable);
  if (EQUALITIES.includes(op)) return bits & ~possible ? m.filled(m.ir.type(inst), op === Op.INotEqual) : undefined;
  const greatest = allOnes(m.widthOf(variable) - 1);
  const isSigned = SIGNED_ORDERS.includes(op) && possible > greatest;
  const ends = isSigned ? [greatest + 1n, greatest] : [0n, possible];
  if (isSigned ? !ends.includes(bits) : bits > 0n && bits < possible) return undefined;
  const extremes = ends.map((end) => m.filled(m.ir.typeOf(variable), end));
  return decideByRange(m, inst, variable, extremes);
}

export const COMPARISON_RULES: readonly Simplification[] = [
  {
    name: 'compare-with-itself',
    reason: '{0} compares an integer with itself.',
    codes: INTEGER_COMPARISONS,
    match(m, inst) {
      const a = m.operand(inst, 0);
      return a === m.operand(inst, 1) ? m.folder.evaluate(inst, () => m.filled(m.ir.typeOf(a), 0n)) : undefined;
    },
  },
  {
    name: 'compare-outside-range',
    reason: '{0} gives the same answer for every value that its operand can have.',
    takesConstant: true,
    codes: INTEGER_COMPARISONS,
    match: (m, inst) =>
      m.eitherWay(inst, (variable, other) => {
        const bits = m.bits(other);
        return bits === undefined ? undefined : decideInteger(m, inst, variable, bits);
      }),
  },
  {
    name: 'compare-outside-clamp',
    reason: '{0} gives the same answer for every number that its clamped operand can be.',
    ...inexact(FPFastMathMode.NotNaN),
    takesConstant: true,
    codes: FLOAT_COMPARISONS.filter((op) => op >= Op.FOrdLessThan),
    match(m, inst) {
      const [variable] = m.withConstant(inst) ?? [];
      const clamp = variable && m.def(variable, glsl(Glsl.FClamp));
      if (!clamp) return undefined;
      const bounds = [1, 2].map((at) => m.constant(m.operand(clamp, at)));
      return decideByRange(m, inst, variable, bounds);
    },
  },
  {
    name: 'compare-offset',
    reason: '{0} tests a sum with a constant for equality with another, so the first can move across.',
    takesConstant: true,
    codes: EQUALITIES,
    match(m, inst) {
      const [variable, target] = m.withConstant(inst) ?? [];
      const sum = variable && m.soleDef(variable, Op.IAdd, inst);
      const [source, offset] = (sum && m.withConstant(sum)) || [];
      if (!source || !offset || !target) return undefined;
      return m.build(m.code(inst), inst, source, m.folder.compute(Op.ISub, target.type, [target, offset])!);
    },
  },
  {
    name: 'compare-difference',
    reason: '{0} tests whether a difference is zero, which is whether its operands are equal.',
    takesConstant: true,
    codes: EQUALITIES,
    match: (m, inst) =>
      m.eitherWay(inst, (a, b) => {
        const difference = m.bits(b) === 0n && (m.soleDef(a, Op.ISub, inst) || m.soleDef(a, Op.BitwiseXor, inst));
        return difference ? m.build(m.code(inst), inst, m.operand(difference, 0), m.operand(difference, 1)) : undefined;
      }),
  },
  {
    name: 'negated-comparison',
    reason: '{0} negates a comparison, which the opposite comparison does in one step.',
    codes: [Op.LogicalNot],
    match(m, inst) {
      const operand = m.operand(inst, 0);
      const op = m.ir.opOf(operand);
      const opposite = OPPOSITES.get(op);
      const comparison = opposite && m.soleDef(operand, op, inst);
      return comparison ? m.build(opposite, inst, m.operand(comparison, 0), m.operand(comparison, 1)) : undefined;
    },
  },
];
