// A GPU computes each component by itself, so a scalar operation costs a fraction of one on a vector.
import type { Id, Inst } from '../../ir/handles';
import { FPFastMathMode, Op } from '../../spirv/generated/enums';
import type { Matcher } from '../matcher';
import { expression, type Obstacle, type Outcome, type Simplification, type Term } from '../simplification';
import { isVector, splatOf } from './lanes';

const NARROW: Obstacle = {
  name: 'narrow-floats',
  because: 'it may be computed in 16 bits, where another order of factors soon overflows',
};

const EXTREME: Obstacle = {
  name: 'extreme-scale',
  because: 'one of the scalars is a constant so large or so small that the order of the factors is likely meant',
};

/** Such a constant leaves most of a float's range to the other scalar. */
const MAX_EXPONENT = 32;

/** How many products of vectors may lie between two scalars that are brought together. */
const MAX_DEPTH = 2;

/** A vector as `vector * scale` or `vector / scale`. */
interface Scaled {
  readonly vector: Term;
  readonly scale: Id;
  readonly divides: boolean;
}

/** One that goes away with its user. From another block, its work could move into a loop. */
function absorbable(m: Matcher, id: Id, user: Inst): Inst | undefined {
  const { ir } = m;
  const op = ir.opOf(id);
  const isProduct = op === Op.VectorTimesScalar || op === Op.FMul || op === Op.FDiv;
  return (isProduct && ir.blockOf(ir.def(id)) === ir.blockOf(user) && m.soleDef(id, op, user)) || undefined;
}

function ownScaling(m: Matcher, inst: Inst): (Scaled & { readonly vector: Id }) | undefined {
  const op = m.ir.op(inst);
  if (op === Op.FMul) return undefined;
  const scale = op === Op.FDiv ? splatOf(m, m.operand(inst, 1)) : m.operand(inst, 1);
  return scale ? { vector: m.operand(inst, 0), scale, divides: op === Op.FDiv } : undefined;
}

function scalingIn(m: Matcher, id: Id, user: Inst, depth = 0): Scaled | undefined {
  const def = absorbable(m, id, user);
  if (!def) return undefined;
  if (m.ir.op(def) !== Op.FMul) return ownScaling(m, def);
  if (depth === MAX_DEPTH) return undefined;
  return m.eitherWay(def, (a, b) => {
    const inner = a === b ? undefined : scalingIn(m, a, def, depth + 1);
    return inner && { ...inner, vector: m.build(Op.FMul, def, inner.vector, b) };
  });
}

function isExtreme(constant: number | undefined): boolean {
  return constant !== undefined && !(Math.abs(Math.log2(Math.abs(constant))) <= MAX_EXPONENT);
}

function gatherScalars(m: Matcher, inst: Inst): Outcome {
  const { ir } = m;
  const [a, b] = [m.operand(inst, 0), m.operand(inst, 1)];
  const first = a !== b && isVector(ir, a) ? scalingIn(m, a, inst) : undefined;
  const isProduct = ir.op(inst) === Op.FMul;
  const second = first && (isProduct ? scalingIn(m, b, inst) : ownScaling(m, inst));
  if (!first || !second || (first.divides && second.divides)) return undefined;
  // Two constants are for float-combine-factors, which judges their product.
  if (m.constant(first.scale) && m.constant(second.scale)) return undefined;
  if ([inst, ...m.lookedThrough].some((other) => m.workingWidth(other) < 32)) return NARROW;
  if (isExtreme(m.float(first.scale)) || isExtreme(m.float(second.scale))) return EXTREME;
  const [top, bottom] = first.divides ? [second, first] : [first, second];
  const scale = expression(bottom.divides ? Op.FDiv : Op.FMul, ir.typeOf(top.scale), top.scale, bottom.scale);
  const vector = isProduct ? m.build(Op.FMul, inst, first.vector, second.vector) : first.vector;
  return m.build(Op.VectorTimesScalar, inst, vector, scale);
}

export const SCALING_RULES: readonly Simplification[] = [
  {
    name: 'gather-scalars',
    reason: '{0} and its operands scale a vector twice, and it is cheaper to combine the two scalars first.',
    needs: FPFastMathMode.AllowReassoc | FPFastMathMode.AllowRecip,
    inexact: true,
    takesResultOf: [Op.VectorTimesScalar, Op.FMul, Op.FDiv],
    codes: [Op.VectorTimesScalar, Op.FMul, Op.FDiv],
    match: gatherScalars,
  },
];
