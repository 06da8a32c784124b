// The named functions of the rules, in terms that the solver knows. Each says what the function's `meaning` does.
import { encodeFloat, signBit } from '../../../semantics/values/floats';
import { allOnes, Domain } from '../../../semantics/values/values';
import { Op } from '../../../spirv/generated/enums';
import { BOOL, scalarType, type Expression, type Graph } from '../model/graph';
import { EXPONENT_BITS } from '../model/smt';

export interface Place {
  readonly graph: Graph;
  /** Of the pattern's result. */
  readonly width: number;
  /** Which component this is, and how many a column has. */
  readonly lane: number;
  readonly rows: number;
  readonly isReal: boolean;
  /** The rule applies only where this holds. */
  readonly require: (condition: Expression) => void;
}

/** For one component. */
type Twin = (at: Place, a: Expression, b: Expression) => Expression;

const isZero = (graph: Graph, a: Expression): Expression =>
  graph.test(a.type.domain === Domain.Float ? Op.FOrdEqual : Op.IEqual, a, graph.constant(a.type, 0));

const bitsOf = (graph: Graph, a: Expression): Expression => graph.cast(a, scalarType(Domain.Integer, a.type.width));

const masked = (graph: Graph, a: Expression, mask: bigint): Expression =>
  graph.compute(Op.BitwiseAnd, bitsOf(graph, a), graph.constant(bitsOf(graph, a).type, mask));

const isBelowWidth = ({ graph, width }: Place, a: Expression): Expression =>
  graph.test(Op.ULessThan, a, graph.constant(a.type, width));

/** Exact where both are below the width. */
const totalOf = (graph: Graph, a: Expression, b: Expression): Expression =>
  graph.compute(Op.IAdd, graph.resize(a, b.type.width), b);

const compares =
  (op: Op): Twin =>
  ({ graph }, a, b) =>
    graph.test(op, a, b);

function isSoundScale(graph: Graph, result: Expression, factors: readonly Expression[]): Expression {
  const vanishes = graph.all([isZero(graph, result), graph.any(factors.map((factor) => isZero(graph, factor)))]);
  return graph.any([graph.test(Op.IsNormal, result), vanishes]);
}

export const TWINS: Readonly<Partial<Record<string, Twin>>> = {
  smear({ graph }, a) {
    for (let by = 1; by < a.type.width; by *= 2)
      a = graph.compute(Op.BitwiseOr, a, graph.compute(Op.ShiftRightLogical, a, graph.constant(a.type, by)));
    return a;
  },
  'total-shift'(at, a, b) {
    const total = totalOf(at.graph, a, b);
    for (const amount of [a, b, total]) at.require(isBelowWidth(at, amount));
    return total;
  },
  'last-bit': ({ graph, width }, a) => graph.constant(a.type, width - 1),
  'shifts-out': (at, a, b) =>
    at.graph.all([isBelowWidth(at, a), isBelowWidth(at, b), at.graph.not(isBelowWidth(at, totalOf(at.graph, a, b)))]),
  'same-amount'({ graph }, a, b) {
    const width = Math.max(a.type.width, b.type.width);
    return graph.test(Op.IEqual, graph.resize(a, width), graph.resize(b, width));
  },
  equal({ graph, isReal }, a, b) {
    if (a.type === BOOL) return graph.test(Op.LogicalEqual, a, b);
    if (isReal && a.type.domain === Domain.Float) return graph.test(Op.FOrdEqual, a, b);
    return graph.test(Op.IEqual, bitsOf(graph, a), bitsOf(graph, b));
  },
  within: ({ graph }, a, b) => isZero(graph, graph.compute(Op.BitwiseAnd, a, graph.compute(Op.Not, b))),
  disjoint: ({ graph }, a, b) => isZero(graph, graph.compute(Op.BitwiseAnd, a, b)),
  'lacks-bit': ({ graph }, a, b) => graph.not(isZero(graph, graph.compute(Op.BitwiseAnd, graph.compute(Op.Not, a), b))),
  below: compares(Op.ULessThan),
  'at-most': compares(Op.ULessThanEqual),
  'signed-below': compares(Op.SLessThan),
  'signed-at-most': compares(Op.SLessThanEqual),
  narrower: ({ graph }, a, b) => graph.constant(BOOL, a.type.width < b.type.width),
  'power-of-two'({ graph }, a) {
    const { width } = a.type;
    const fraction = masked(graph, a, allOnes(width - 1 - EXPONENT_BITS[width]));
    const lowest = graph.compute(Op.BitwiseAnd, fraction, graph.compute(Op.SNegate, fraction));
    const isDenormalPower = graph.test(Op.IEqual, lowest, masked(graph, a, signBit(width) - 1n));
    return graph.any([isZero(graph, fraction), isDenormalPower]);
  },
  normal: ({ graph }, a) => graph.test(Op.IsNormal, a),
  identity({ graph, lane, rows }, a) {
    const bits = bitsOf(graph, a);
    if (lane % (rows + 1) > 0) return isZero(graph, masked(graph, a, signBit(a.type.width) - 1n));
    return graph.test(Op.IEqual, bits, graph.constant(bits.type, encodeFloat(1, a.type.width)));
  },
  'sound-product': ({ graph }, a, b) => isSoundScale(graph, graph.compute(Op.FMul, a, b), [a, b]),
  'sound-quotient': ({ graph }, a, b) =>
    graph.all([graph.not(isZero(graph, b)), isSoundScale(graph, graph.compute(Op.FDiv, a, b), [a, b])]),
  'sound-divisor': ({ graph }, a, b) => graph.test(Op.IsNormal, graph.compute(Op.FMul, a, b)),
};
