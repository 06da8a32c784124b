import type { Inst } from '../../ir/handles';
import { glsl, type Code } from '../../semantics/codes';
import { sameValue } from '../../semantics/values/values';
import { Glsl, Op } from '../../spirv/generated/enums';
import type { Matcher } from '../matcher';
import type { Outcome, Simplification } from '../simplification';
import { ASSUMES_FINITE, DISTRIBUTES, EXACT, IGNORES_ZERO_SIGN, inexact, TRANSFORMS } from './arithmetic';

const ROUNDINGS: readonly Code[] = [Glsl.Round, Glsl.RoundEven, Glsl.Trunc, Glsl.Floor, Glsl.Ceil].map(glsl);

interface Bounds {
  readonly min: Glsl;
  readonly max: Glsl;
  readonly clamp: Glsl;
}

const FLOAT_BOUNDS: readonly Bounds[] = [
  { min: Glsl.FMin, max: Glsl.FMax, clamp: Glsl.FClamp },
  { min: Glsl.NMin, max: Glsl.NMax, clamp: Glsl.NClamp },
];
const INTEGER_BOUNDS: readonly Bounds[] = [
  { min: Glsl.UMin, max: Glsl.UMax, clamp: Glsl.UClamp },
  { min: Glsl.SMin, max: Glsl.SMax, clamp: Glsl.SClamp },
];

/** `min(max(x, low), high)` is how a clamp is defined, but only where `low <= high`. */
function clampOf(m: Matcher, inst: Inst, families: readonly Bounds[]): Outcome {
  const { max, clamp } = families.find(({ min }) => glsl(min) === m.code(inst))!;
  const [raised, high] = m.withConstant(inst) ?? [];
  const inner = raised && m.soleDef(raised, glsl(max), inst);
  const [x, low] = (inner && m.withConstant(inner)) || [];
  if (!x || !low || !high || m.ir.typeOf(x) !== m.ir.type(inst) || low.type !== high.type) return undefined;
  const bounds = [low, high];
  const lesser = m.folder.evaluate(inst, () => bounds.shift());
  return lesser && sameValue(lesser.value, low.value) ? m.build(glsl(clamp), inst, x, low, high) : undefined;
}

export const FUNCTION_RULES: readonly Simplification[] = [
  {
    name: 'mix-at-an-end',
    reason: '{0} blends with a weight of zero or one.',
    ...ASSUMES_FINITE,
    codes: [glsl(Glsl.FMix)],
    match(m, inst) {
      const [x, y, weight] = m.ir.args(inst, 2);
      if (m.isFloatZero(weight)) return x;
      return m.float(weight) === 1 ? y : undefined;
    },
  },
  {
    name: 'mix-of-itself',
    reason: '{0} blends a value with itself.',
    ...inexact(ASSUMES_FINITE.needs! | DISTRIBUTES.needs!),
    codes: [glsl(Glsl.FMix)],
    match: (m, inst) => (m.operand(inst, 0) === m.operand(inst, 1) ? m.operand(inst, 0) : undefined),
  },
  {
    name: 'mix-from-zero',
    reason: '{0} blends from zero, which only scales the other value.',
    ...ASSUMES_FINITE,
    takesConstant: true,
    codes: [glsl(Glsl.FMix)],
    match: (m, inst) =>
      m.isFloatZero(m.operand(inst, 0)) ? m.build(Op.FMul, inst, m.operand(inst, 1), m.operand(inst, 2)) : undefined,
  },
  {
    name: 'fma-with-constant',
    reason: 'A zero or a one among the operands of {0} makes its product or its sum needless.',
    ...ASSUMES_FINITE,
    takesConstant: true,
    codes: [glsl(Glsl.Fma)],
    match(m, inst) {
      const [a, b, addend] = m.ir.args(inst, 2);
      if (m.isFloatZero(a) || m.isFloatZero(b)) return addend;
      if (m.isFloatZero(addend)) return m.build(Op.FMul, inst, a, b);
      return m.eitherWay(inst, (x, y) => (m.float(y) === 1 ? m.build(Op.FAdd, inst, x, addend) : undefined));
    },
  },
  {
    name: 'first-power',
    reason: '{0} raises a value to the power of one.',
    ...TRANSFORMS,
    takesConstant: true,
    codes: [glsl(Glsl.Pow)],
    match: (m, inst) => (m.float(m.operand(inst, 1)) === 1 ? m.operand(inst, 0) : undefined),
  },
  {
    name: 'already-whole',
    reason: '{0} rounds a number that is already whole.',
    ...EXACT,
    codes: ROUNDINGS,
    match(m, inst) {
      const operand = m.operand(inst, 0);
      const code = m.code(m.ir.def(operand));
      return ROUNDINGS.includes(code) || code === Op.ConvertSToF || code === Op.ConvertUToF ? operand : undefined;
    },
  },
  {
    name: 'magnitude-ignores-sign',
    reason: '{0} discards the sign that the operation before it set.',
    ...EXACT,
    codes: [glsl(Glsl.FAbs)],
    match(m, inst) {
      const operand = m.operand(inst, 0);
      if (m.def(operand, glsl(Glsl.FAbs))) return operand;
      const source = m.under(operand, Op.FNegate);
      return source && m.build(glsl(Glsl.FAbs), inst, source);
    },
  },
  {
    name: 'extreme-of-itself',
    reason: '{0} takes the lesser or greater of a value and itself.',
    ...EXACT,
    codes: FLOAT_BOUNDS.flatMap(({ min, max }) => [glsl(min), glsl(max)]),
    match: (m, inst) => (m.operand(inst, 0) === m.operand(inst, 1) ? m.operand(inst, 0) : undefined),
  },
  {
    name: 'repeated-clamp',
    reason: '{0} clamps a value that was just clamped to the same bounds.',
    codes: [...FLOAT_BOUNDS, ...INTEGER_BOUNDS].map(({ clamp }) => glsl(clamp)),
    match(m, inst) {
      const inner = m.def(m.operand(inst, 0), m.code(inst));
      return inner && [1, 2].every((at) => m.operand(inner, at) === m.operand(inst, at))
        ? m.operand(inst, 0)
        : undefined;
    },
  },
  {
    name: 'integer-clamp',
    reason: '{0} and its operand bound a value from both sides, which is a clamp.',
    takesConstant: true,
    codes: INTEGER_BOUNDS.map(({ min }) => glsl(min)),
    match: (m, inst) => clampOf(m, inst, INTEGER_BOUNDS),
  },
  {
    name: 'float-clamp',
    reason: '{0} and its operand bound a value from both sides, which is a clamp.',
    ...IGNORES_ZERO_SIGN,
    takesConstant: true,
    codes: FLOAT_BOUNDS.map(({ min }) => glsl(min)),
    match: (m, inst) => clampOf(m, inst, FLOAT_BOUNDS),
  },
  {
    name: 'length-of-difference',
    reason: '{0} measures a difference, which is how a distance is defined.',
    ...EXACT,
    codes: [glsl(Glsl.Length)],
    match(m, inst) {
      const difference = m.soleDef(m.operand(inst, 0), Op.FSub, inst);
      return difference
        ? m.build(glsl(Glsl.Distance), inst, m.operand(difference, 0), m.operand(difference, 1))
        : undefined;
    },
  },
  {
    name: 'root-of-dot',
    reason: '{0} takes the root of the dot product of a vector with itself, which is how a length is defined.',
    ...EXACT,
    codes: [glsl(Glsl.Sqrt)],
    match(m, inst) {
      const dot = m.soleDef(m.operand(inst, 0), Op.Dot, inst);
      return dot && m.operand(dot, 0) === m.operand(dot, 1)
        ? m.build(glsl(Glsl.Length), inst, m.operand(dot, 0))
        : undefined;
    },
  },
];
