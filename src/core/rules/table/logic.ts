import type { Id, Inst } from '../../ir/handles';
import { isList, sameValue } from '../../semantics/values/values';
import { Version } from '../../spirv/binary';
import { Op } from '../../spirv/generated/enums';
import type { Matcher } from '../matcher';
import { expression, type Simplification } from '../simplification';
import { splatOf } from './lanes';

/** Whether one boolean may choose between composites. */
export function allowsScalarCondition({ ir }: Matcher): boolean {
  return ir.version >= (Version.V1_4 as number);
}

/** What one arm of a select comes to, given that the select has chosen it. */
function armOf(m: Matcher, select: Inst, at: number): Id {
  const arm = m.operand(select, at);
  const inner = m.def(arm, Op.Select);
  return inner && m.operand(inner, 0) === m.operand(select, 0) ? m.operand(inner, at) : arm;
}

export const LOGIC_RULES: readonly Simplification[] = [
  {
    name: 'compare-with-boolean',
    reason: '{0} is true exactly when its operand is false.',
    takesConstant: true,
    codes: [Op.LogicalEqual, Op.LogicalNotEqual],
    match(m, inst) {
      const inverting = m.ir.op(inst) === Op.LogicalNotEqual;
      return m.eitherWay(inst, (a, b) => (m.scalar(b) === inverting ? m.build(Op.LogicalNot, inst, a) : undefined));
    },
  },
  {
    name: 'any-or-all-of-splat',
    reason: 'All components of the operand of {0} are the same.',
    codes: [Op.Any, Op.All],
    match: (m, inst) => splatOf(m, m.operand(inst, 0)),
  },
  {
    name: 'select-equal-constants',
    reason: '{0} chooses between two constants of the same value.',
    takesConstant: true,
    codes: [Op.Select],
    match(m, inst) {
      const [a, b] = [m.constant(m.operand(inst, 1)), m.constant(m.operand(inst, 2))];
      return a && b && sameValue(a.value, b.value) ? m.operand(inst, 1) : undefined;
    },
  },
  {
    name: 'select-of-booleans',
    reason: '{0} chooses between true and false, so it is its condition or the negation of that.',
    takesConstant: true,
    codes: [Op.Select],
    match(m, inst) {
      const condition = m.operand(inst, 0);
      const ifTrue = m.scalar(m.operand(inst, 1));
      if (typeof ifTrue !== 'boolean' || m.scalar(m.operand(inst, 2)) !== !ifTrue) return undefined;
      if (m.ir.typeOf(condition) !== m.ir.type(inst)) return undefined;
      return ifTrue ? condition : m.build(Op.LogicalNot, inst, condition);
    },
  },
  {
    name: 'select-on-negation',
    reason: '{0} tests a negated condition, so it can test the condition and swap its choices.',
    codes: [Op.Select],
    match(m, inst) {
      const condition = m.under(m.operand(inst, 0), Op.LogicalNot);
      return condition && m.build(Op.Select, inst, condition, m.operand(inst, 2), m.operand(inst, 1));
    },
  },
  {
    name: 'select-in-select',
    reason: 'A choice of {0} is a select on the same condition, whose outcome is then known.',
    codes: [Op.Select],
    match(m, inst) {
      const [a, b] = [armOf(m, inst, 1), armOf(m, inst, 2)];
      const isSame = a === m.operand(inst, 1) && b === m.operand(inst, 2);
      return isSame ? undefined : m.build(Op.Select, inst, m.operand(inst, 0), a, b);
    },
  },
  {
    name: 'select-on-equality',
    reason: '{0} chooses one of two integers only when it equals the other.',
    codes: [Op.Select],
    match(m, inst) {
      const [condition, a, b] = m.ir.args(inst);
      const test = m.def(condition, Op.IEqual) || m.def(condition, Op.INotEqual);
      if (!test || m.otherOperand(test, a) !== b) return undefined;
      return m.ir.op(test) === Op.IEqual ? b : a;
    },
  },
  {
    name: 'select-as-shuffle',
    reason: 'The condition of {0} is a constant for each component.',
    takesConstant: true,
    codes: [Op.Select],
    match(m, inst) {
      const conditions = m.constant(m.operand(inst, 0))?.value;
      if (conditions === undefined || !isList(conditions)) return undefined;
      const picks = conditions.map((holds, i) => (holds ? i : conditions.length + i));
      return expression(Op.VectorShuffle, m.ir.type(inst), m.operand(inst, 1), m.operand(inst, 2), ...picks);
    },
  },
  {
    name: 'select-on-splat',
    reason: 'All components of the condition of {0} are the same, so one boolean does.',
    codes: [Op.Select],
    match(m, inst) {
      const condition = allowsScalarCondition(m) && splatOf(m, m.operand(inst, 0));
      return condition ? m.build(Op.Select, inst, condition, m.operand(inst, 1), m.operand(inst, 2)) : undefined;
    },
  },
];
