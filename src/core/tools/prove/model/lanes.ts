// Operations on vectors and matrices, as operations on their components. Sums go in the evaluator's order.
import { glsl, type Code } from '../../../semantics/codes';
import { transpose } from '../../../semantics/operations/geometry';
import { Domain, type ValueType } from '../../../semantics/values/values';
import { Glsl, Op } from '../../../spirv/generated/enums';
import { operationOf } from './evaluate';
import { scalarType, type Expression, type Graph } from './graph';

/** The scalars of a value, column by column and member by member. */
export type Lanes = readonly Expression[];

export interface Form {
  /** Of each scalar of the result. */
  readonly type: ValueType;
  readonly count: number;
  /** The length of a column of the first operand, if that is a matrix. */
  readonly rows: number;
}

function columnsOf(lanes: Lanes, rows: number): Lanes[] {
  return Array.from({ length: lanes.length / rows }, (_, i) => lanes.slice(i * rows, (i + 1) * rows));
}

/** The first lane has the lowest bits. */
function bitcast(graph: Graph, lanes: Lanes, type: ValueType): Lanes {
  const from = lanes[0].type.width;
  if (from === type.width) return lanes.map((lane) => graph.cast(lane, type));
  const integers = lanes.map((lane) => graph.cast(lane, scalarType(Domain.Integer, from)));
  const shifted = (op: Op, a: Expression, by: number): Expression => graph.compute(op, a, graph.constant(a.type, by));
  const split = (a: Expression): Lanes =>
    Array.from({ length: from / type.width }, (_, i) =>
      graph.resize(shifted(Op.ShiftRightLogical, a, i * type.width), type.width),
    );
  const join = (parts: Lanes): Expression =>
    parts
      .map((part, i) => shifted(Op.ShiftLeftLogical, graph.resize(part, type.width), i * from))
      .reduce((a, b) => graph.compute(Op.BitwiseOr, a, b));
  const cut = from > type.width ? integers.flatMap(split) : columnsOf(integers, type.width / from).map(join);
  return cut.map((lane) => graph.cast(lane, type));
}

/** Undefined for an operation that is not taken apart. */
export function lanesOf(
  graph: Graph,
  code: Code,
  { type, count, rows }: Form,
  operands: readonly Lanes[],
): Lanes | undefined {
  const [a, b] = operands;
  const each = (compute: (...scalars: Expression[]) => Expression): Lanes =>
    Array.from({ length: count }, (_, i) => compute(...operands.map((lanes) => lanes[lanes.length > 1 ? i : 0])));
  const [add, subtract, multiply] = [Op.FAdd, Op.FSub, Op.FMul].map(
    (op) => (x: Expression, y: Expression) => graph.compute(op, x, y),
  );
  const dot = (x: Lanes, y: Lanes): Expression => x.map((lane, i) => multiply(lane, y[i])).reduce(add);
  const transform = (vector: Lanes): Lanes => transpose(columnsOf(a, rows)).map((row) => dot(row, vector));
  const length = (x: Lanes): Lanes => [
    x.length > 1 ? graph.compute(glsl(Glsl.Sqrt), dot(x, x)) : graph.compute(glsl(Glsl.FAbs), x[0]),
  ];
  switch (code as Op) {
    case Op.CopyObject:
      return a;
    case Op.Bitcast:
      return bitcast(graph, a, type);
    case Op.Select:
      return each((condition, x, y) => graph.select(condition, x, y));
    case Op.Any:
      return [graph.any(a)];
    case Op.All:
      return [graph.all(a)];
    case Op.Transpose:
      return transpose(columnsOf(a, rows)).flat();
    case Op.VectorTimesScalar:
    case Op.MatrixTimesScalar:
      return each(multiply);
    case Op.Dot:
      return a[0].type === type ? [dot(a, b)] : undefined;
    case Op.OuterProduct:
      return b.flatMap((y) => a.map((x) => multiply(x, y)));
    case Op.VectorTimesMatrix:
      return columnsOf(b, a.length).map((column) => dot(column, a));
    case Op.MatrixTimesVector:
    case Op.MatrixTimesMatrix:
      return columnsOf(b, a.length / rows).flatMap(transform);
    default:
  }
  if (code === glsl(Glsl.Length)) return length(a);
  if (code === glsl(Glsl.Distance)) return length(a.map((x, i) => subtract(x, b[i])));
  if (code === glsl(Glsl.Fma)) return each((x, y, z) => add(multiply(x, y), z));
  if (code === glsl(Glsl.FMix))
    return each((x, y, weight) => add(multiply(x, subtract(graph.float(type, 1), weight)), multiply(y, weight)));
  return operationOf(code)?.ofScalars && each((...scalars) => graph.apply(code, type, ...scalars));
}
