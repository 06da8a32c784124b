import { integerValue } from '../../ir/constants';
import { NO_ID, type Id, type Inst } from '../../ir/handles';
import { scalarTypeOf } from '../../ir/types';
import { COMPONENTWISE, glsl } from '../../semantics/codes';
import { isList, partOf, Shape } from '../../semantics/values/values';
import { FPFastMathMode, Glsl, Op } from '../../spirv/generated/enums';
import type { Matcher } from '../matcher';
import { declaration, expression, isExpression, type Outcome, type Simplification, type Term } from '../simplification';
import { componentCount, constituentAt, isVector, traceLanes, VECTOR_MOVES } from './lanes';
import { cheapestPlan, mayBeFree } from './vector-plans';

const ASSUMES_FINITE = { needs: FPFastMathMode.NotNaN | FPFastMathMode.NotInf | FPFastMathMode.NSZ, inexact: true };

/** One component of an operand; a scalar stands for all. An expression where that takes an extract. */
function componentOf(m: Matcher, operand: Id, index: number): Term {
  const { ir } = m;
  if (!isVector(ir, operand)) return operand;
  const type = scalarTypeOf(ir, ir.typeOf(operand));
  const constant = m.constant(operand);
  if (constant) return { type, value: partOf(m.typeOf(operand)!, constant.value, index)! };
  const construct = m.def(operand, Op.CompositeConstruct);
  const place = (construct && constituentAt(ir, construct, index)) || { source: operand, index };
  return place.index === undefined ? place.source : expression(Op.CompositeExtract, type, place.source, place.index);
}

function scalarize(m: Matcher, inst: Inst): Outcome {
  const { ir } = m;
  const vector = ir.arg(inst, 0);
  const code = m.code(ir.def(vector));
  const def = COMPONENTWISE.has(code) && isVector(ir, vector) && m.soleDef(vector, code, inst);
  // From another block, the work could move into a loop.
  if (!def || ir.blockOf(def) !== ir.blockOf(inst)) return undefined;
  const head = ir.op(def) === Op.ExtInst ? ir.args(def).slice(0, 2) : [];
  const operands = ir.args(def, head.length);
  if (!operands.every((operand) => m.typeOf(operand))) return undefined;
  const components = operands.map((operand) => componentOf(m, operand, ir.literal(inst, 1)));
  // One extract only takes the place of this one, and leaves a scalar operation where a vector one was.
  if (components.filter(isExpression).length > 1) return undefined;
  return expression(code === Op.VectorTimesScalar ? Op.FMul : ir.op(def), ir.type(inst), ...head, ...components);
}

const CONVERSIONS: readonly Op[] = [Op.Bitcast, Op.ConvertSToF, Op.ConvertUToF, Op.ConvertFToS, Op.ConvertFToU];

function vectorizeConversions(m: Matcher, inst: Inst): Outcome {
  const { ir } = m;
  if (!isVector(ir, ir.id(inst))) return undefined;
  const parts = ir.args(inst);
  const op = ir.opOf(parts[0]);
  if (!CONVERSIONS.includes(op) || new Set(parts).size < 2) return undefined;
  const conversions = parts.map((part) => m.soleDef(part, op, inst));
  if (conversions.some((conversion) => !conversion || ir.blockOf(conversion) !== ir.blockOf(inst))) return undefined;
  const sources = conversions.map((conversion) => ir.arg(conversion, 0));
  const scalarType = ir.typeOf(sources[0]);
  const isScalar = m.typeOf(sources[0])?.shape === Shape.Scalar && !m.folder.isStorageOnly(scalarType);
  if (!isScalar || parts.length !== componentCount(ir, ir.id(inst))) return undefined;
  if (sources.some((source) => ir.typeOf(source) !== scalarType)) return undefined;
  const vectorType = declaration(Op.TypeVector, NO_ID, scalarType, parts.length);
  return m.build(op, inst, expression(Op.CompositeConstruct, vectorType, ...sources));
}

export const VECTOR_RULES: readonly Simplification[] = [
  {
    name: 'dot-with-unit-vector',
    reason: '{0} takes the dot product with an axis, which picks one component.',
    ...ASSUMES_FINITE,
    takesConstant: true,
    codes: [Op.Dot],
    match(m, inst) {
      const [a, b] = m.ir.args(inst);
      const [vector, axis] = m.constant(b) ? [a, m.constant(b)] : [b, m.constant(a)];
      if (!axis || m.typeOf(vector)?.width !== m.widthOf(m.ir.id(inst))) return undefined;
      const weights = m.floats(axis);
      const index = weights.indexOf(1);
      const isAxis = index >= 0 && weights.every((weight, i) => weight === 0 || i === index);
      return isAxis ? expression(Op.CompositeExtract, m.ir.type(inst), vector, index) : undefined;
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
    name: 'vectorize-conversions',
    reason: '{0} gathers scalars that were all converted in the same way, which one conversion of a vector does.',
    takesResultOf: CONVERSIONS,
    codes: [Op.CompositeConstruct],
    match: vectorizeConversions,
  },
  {
    name: 'constant-component-index',
    reason: 'The index of {0} is a constant.',
    takesConstant: true,
    codes: [Op.VectorExtractDynamic, Op.VectorInsertDynamic],
    match({ ir }, inst) {
      const vector = ir.arg(inst, 0);
      const index = integerValue(ir, ir.arg(inst, ir.argCount(inst) - 1));
      if (index === undefined || index < 0 || !isVector(ir, vector) || index >= componentCount(ir, vector))
        return undefined;
      if (ir.op(inst) === Op.VectorExtractDynamic) return expression(Op.CompositeExtract, ir.type(inst), vector, index);
      return expression(Op.CompositeInsert, ir.type(inst), ir.arg(inst, 1), vector, index);
    },
  },
  {
    name: 'gather-components',
    reason: '{0} and the moves that only it uses can build the same vector in fewer instructions.',
    codes: VECTOR_MOVES,
    match(m, inst) {
      const trace = traceLanes(m, inst, (id, user) => m.isOnlyUsedBy(id, user));
      if (!trace || (trace.moves.size === 0 && !mayBeFree(trace.lanes))) return undefined;
      const { term, cost } = cheapestPlan(m, m.ir.type(inst), trace.lanes);
      return cost <= trace.moves.size ? term : undefined;
    },
  },
  {
    name: 'bypass-moves',
    reason: '{0} can take its components from where they first come from.',
    takesResultOf: [...VECTOR_MOVES, Op.CompositeExtract],
    codes: VECTOR_MOVES,
    match(m, inst) {
      const trace = traceLanes(m, inst, () => true);
      if (!trace?.moves.size) return undefined;
      const { term, cost } = cheapestPlan(m, m.ir.type(inst), trace.lanes);
      return cost <= 1 ? term : undefined;
    },
  },
  {
    name: 'unused-shuffle-operand',
    reason: '{0} takes nothing from one of its vectors.',
    codes: [Op.VectorShuffle],
    match({ ir }, inst) {
      const [first, second, ...picks] = ir.args(inst);
      if (first === second || !isVector(ir, first) || !isVector(ir, second)) return undefined;
      const count = componentCount(ir, first);
      const isComputed = (id: Id): boolean => Boolean(ir.blockOf(ir.def(id)));
      if (isComputed(second) && picks.every((pick) => pick < count))
        return expression(Op.VectorShuffle, ir.type(inst), first, first, ...picks);
      const isInSecond = (pick: number): boolean => pick >= count && pick < count + componentCount(ir, second);
      if (!isComputed(first) || !picks.every(isInSecond)) return undefined;
      return expression(Op.VectorShuffle, ir.type(inst), second, second, ...picks.map((pick) => pick - count));
    },
  },
  {
    name: 'component-of-mix',
    reason: '{0} reads a component of a blend whose weight there is zero or one.',
    ...ASSUMES_FINITE,
    takesResultOf: [Op.ExtInst],
    codes: [Op.CompositeExtract],
    match(m, inst) {
      const { ir } = m;
      const mix = m.def(ir.arg(inst, 0), glsl(Glsl.FMix));
      if (!mix) return undefined;
      const index = ir.literal(inst, 1);
      const component = componentOf(m, m.operand(mix, 2), index);
      const constant = typeof component === 'number' ? m.constant(component) : component;
      const weight = typeof constant === 'object' && 'value' in constant ? m.floats(constant)[0] : undefined;
      if (weight !== 0 && weight !== 1) return undefined;
      return expression(Op.CompositeExtract, ir.type(inst), m.operand(mix, weight === 0 ? 0 : 1), index);
    },
  },
  {
    name: 'scalarize',
    reason: '{0} is all that is used of a vector operation, so only that component needs computing.',
    codes: [Op.CompositeExtract],
    match: scalarize,
  },
];
