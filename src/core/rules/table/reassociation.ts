import type { Id, Inst } from '../../ir/handles';
import { glsl } from '../../semantics/codes';
import type { Constant } from '../../semantics/constants/folder';
import { isNormal } from '../../semantics/values/floats';
import { isList } from '../../semantics/values/values';
import { FPFastMathMode, Glsl, Op } from '../../spirv/generated/enums';
import type { Matcher } from '../matcher';
import type { Obstacle, Outcome, Simplification } from '../simplification';
import { FLOATS, inexact, INTEGERS, onFloats, REASSOCIATES, type Arithmetic } from './arithmetic';

const ILL_CONDITIONED: Obstacle = {
  name: 'ill-conditioned',
  because: 'the combined constant would overflow, underflow, or lose what one of the two contributes',
};

/** From here on, adding a constant and taking it away again is likely meant to round. */
const ROUNDING_MAGNITUDE = 1024;
const TOLERATED_ERROR = 2 ** -9;

/** `variable + constant`, or `constant - variable`. */
interface Offset {
  readonly variable: Id;
  readonly isNegated: boolean;
  readonly constant: Constant;
}

/** `variable * constant`, `variable / constant`, or `constant / variable`. */
interface Scaling {
  readonly variable: Id;
  readonly dividesByVariable: boolean;
  readonly dividesByConstant: boolean;
  readonly constant: Constant;
}

function offsetOf(m: Matcher, inst: Inst, { add, negate }: Arithmetic): Offset | undefined {
  const a = m.operand(inst, 0);
  const op = m.ir.op(inst);
  if (op === negate) return { variable: a, isNegated: true, constant: m.filled(m.ir.type(inst), 0n)! };
  const b = m.operand(inst, 1);
  const [left, right] = [m.constant(a), m.constant(b)];
  if (left) return right ? undefined : { variable: b, isNegated: op !== add, constant: left };
  const constant = right && (op === add ? right : m.folder.compute(negate, right.type, [right]));
  return constant && { variable: a, isNegated: false, constant };
}

function isFaithfulSum(m: Matcher, inst: Inst, inner: Offset, outer: Offset, sum: Constant): boolean {
  const [firsts, seconds] = [m.floats(inner.constant), m.floats(outer.constant)];
  return m.floats(sum).every((total, i) => {
    const first = outer.isNegated ? -firsts[i] : firsts[i];
    const undoesRounding = Math.abs(first) >= ROUNDING_MAGNITUDE && Math.abs(total) < Math.abs(first) / 2;
    // The second may be a small guard against zero, which matters when the variable cancels the first.
    const keepsSecond = Math.abs(total - first - seconds[i]) <= Math.abs(seconds[i]) * TOLERATED_ERROR;
    return (total === 0 || isNormal(total, m.workingWidth(inst))) && keepsSecond && !undoesRounding;
  });
}

function combineOffsets(m: Matcher, inst: Inst, arithmetic: Arithmetic): Outcome {
  const { add, subtract, negate } = arithmetic;
  const first = m.operand(inst, 0);
  const variable = m.ir.op(inst) !== negate && m.constant(first) ? m.operand(inst, 1) : first;
  const op = m.ir.opOf(variable);
  const def = (op === add || op === subtract || op === negate) && m.def(variable, op);
  const outer = def ? offsetOf(m, inst, arithmetic) : undefined;
  const inner = def && outer ? offsetOf(m, def, arithmetic) : undefined;
  if (!outer || !inner) return undefined;
  const sum = m.folder.compute(outer.isNegated ? subtract : add, m.ir.type(inst), [outer.constant, inner.constant]);
  if (!sum || (arithmetic.isFloat && !isFaithfulSum(m, inst, inner, outer, sum))) return ILL_CONDITIONED;
  if (inner.isNegated === outer.isNegated) return m.build(add, inst, inner.variable, sum);
  return m.build(subtract, inst, sum, inner.variable);
}

const SCALINGS: readonly Op[] = [Op.FMul, Op.FDiv, Op.VectorTimesScalar];

function scalingOf(m: Matcher, inst: Inst): Scaling | undefined {
  const [a, b] = [m.operand(inst, 0), m.operand(inst, 1)];
  const [left, right] = [m.constant(a), m.constant(b)];
  const op = m.ir.op(inst);
  if (right)
    return left
      ? undefined
      : { variable: a, dividesByVariable: false, dividesByConstant: op === Op.FDiv, constant: right };
  if (!left || op === Op.VectorTimesScalar) return undefined;
  return { variable: b, dividesByVariable: op === Op.FDiv, dividesByConstant: false, constant: left };
}

function combineScalings(m: Matcher, inst: Inst): Outcome {
  const outer = scalingOf(m, inst);
  if (!outer) return undefined;
  const op = m.ir.opOf(outer.variable);
  const def = SCALINGS.includes(op) && m.def(outer.variable, op);
  const inner = def ? scalingOf(m, def) : undefined;
  if (!inner) return undefined;

  const innerDivides = inner.dividesByConstant !== outer.dividesByVariable;
  const dividesByVariable = inner.dividesByVariable !== outer.dividesByVariable;
  const dividesByBoth = innerDivides && outer.dividesByConstant;
  const [first, second] = [inner.constant, outer.constant].map((constant) =>
    isList(constant.value) ? constant : m.filled(m.ir.type(inst), constant.value)!,
  );
  const operands = innerDivides ? [second, first] : [first, second];
  const combining = innerDivides === outer.dividesByConstant ? Op.FMul : Op.FDiv;
  const combined = m.folder.compute(combining, m.ir.type(inst), operands);
  if (!combined) return ILL_CONDITIONED;
  const [firsts, seconds] = [m.floats(first), m.floats(second)];
  const isSound = (x: number, i: number): boolean =>
    isNormal(x, m.workingWidth(inst)) || (x === 0 && !dividesByBoth && (firsts[i] === 0 || seconds[i] === 0));
  if (!m.floats(combined).every(isSound)) return ILL_CONDITIONED;
  if (dividesByVariable) return m.build(Op.FDiv, inst, combined, inner.variable);
  return m.build(dividesByBoth ? Op.FDiv : Op.FMul, inst, inner.variable, combined);
}

const ASSOCIATIVE: readonly Op[] = [Op.IMul, Op.BitwiseAnd, Op.BitwiseOr, Op.BitwiseXor];
const EXTREMES: readonly Glsl[] = [Glsl.UMin, Glsl.UMax, Glsl.SMin, Glsl.SMax];

/** What `inst` gives for two constants in place of its operands. */
function applyTo(m: Matcher, inst: Inst, first: Constant, second: Constant): Constant | undefined {
  const operands = [first, second];
  return m.folder.evaluate(inst, () => operands.shift());
}

export const REASSOCIATION_RULES: readonly Simplification[] = [
  ...[INTEGERS, FLOATS].map((arithmetic): Simplification => ({
    name: `${arithmetic.name}-combine-offsets`,
    reason: '{0} and its operand each add a constant or change the sign, which one operation can do.',
    ...onFloats(arithmetic, REASSOCIATES),
    takesResultOf: [arithmetic.add, arithmetic.subtract, arithmetic.negate],
    codes: [arithmetic.add, arithmetic.subtract, arithmetic.negate],
    match: (m, inst) => combineOffsets(m, inst, arithmetic),
  })),
  {
    name: 'float-combine-factors',
    reason: '{0} and its operand each scale by a constant, which one operation can do.',
    ...inexact(FPFastMathMode.AllowReassoc | FPFastMathMode.AllowRecip),
    takesConstant: true,
    codes: SCALINGS,
    match: combineScalings,
  },
  {
    name: 'combine-constants',
    reason: '{0} repeats an associative operation, so its constant and the earlier one can be combined.',
    takesConstant: true,
    codes: [...ASSOCIATIVE, ...EXTREMES.map(glsl)],
    match(m, inst) {
      const outer = m.withConstant(inst);
      const def = outer && m.def(outer[0], m.code(inst));
      const inner = def && m.withConstant(def);
      if (!inner) return undefined;
      const combined = applyTo(m, inst, inner[1], outer[1]);
      return combined && m.build(m.code(inst), inst, inner[0], combined);
    },
  },
  {
    name: 'gather-constants',
    reason: 'Both operands of {0} are the same associative operation with a constant, so the two can be combined.',
    codes: [Op.IAdd, ...ASSOCIATIVE],
    match(m, inst) {
      const code = m.code(inst);
      const left = m.soleDef(m.operand(inst, 0), code, inst);
      const right = left && m.soleDef(m.operand(inst, 1), code, inst);
      if (!right || left === right) return undefined;
      const [a, b] = [m.withConstant(left), m.withConstant(right)];
      const combined = a && b && applyTo(m, inst, a[1], b[1]);
      return combined && m.build(code, inst, m.build(code, inst, a[0], b[0]), combined);
    },
  },
];
