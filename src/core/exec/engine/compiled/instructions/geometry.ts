// Each form rounds where `semantics/operations/geometry.ts` does.
import { transpose } from '../../../../semantics/operations/geometry';
import { Shape } from '../../../../semantics/values/values';
import { Glsl, Op } from '../../../../spirv/generated/enums';
import type { Atom } from '../code/code';
import type { Translate, TranslateTable, Value } from './context';

type Matrix = readonly Value[];

/** Names a float. */
type Let = (expression: string) => Atom;

export function columnsOf(value: Value, count: number): Value[] {
  const rows = value.length / count;
  return Array.from({ length: count }, (_, i) => value.slice(i * rows, (i + 1) * rows));
}

/** A vector arrives as one column. */
function onMatrices(translate: (operands: readonly Matrix[], name: Let) => Value): Translate {
  return (site, cx) => {
    const operands = cx.operands(site).map((value, i) => {
      const { shape, count } = site.typeAt(i);
      return columnsOf(value, shape === Shape.Matrix ? count! : 1);
    });
    return translate(operands, (expression) => cx.code.let('f', expression));
  };
}

function onVectors(translate: (operands: readonly Value[], name: Let) => Value): Translate {
  return onMatrices((operands, name) => translate(operands.flat(), name));
}

function dot(a: Value, b: Value, name: Let): Atom {
  return name(a.map((x, i) => `R(${x}*${b[i]})`).reduce((sum, product) => `R(${sum}+${product})`));
}

function transform(matrix: Matrix, vector: Value, name: Let): Value {
  return transpose(matrix).map((row) => dot(row, vector, name));
}

function length(vector: Value, name: Let): Atom {
  return name(vector.length === 1 ? `abs(${vector[0]})` : `R(sqrt(${dot(vector, vector, name)}))`);
}

function divided(numbers: Value, divisor: Atom, name: Let): Value {
  return numbers.map((x) => name(`R(${x}/${divisor})`));
}

function reflect([incident, normal]: readonly Value[], name: Let): Value {
  const twice = name(`R(2*${dot(normal, incident, name)})`);
  return incident.map((x, i) => name(`R(${x}-R(${twice}*${normal[i]}))`));
}

function refract([incident, normal, [eta]]: readonly Value[], name: Let): Value {
  const cosine = dot(normal, incident, name);
  const k = name(`R(1-R(R(${eta}*${eta})*R(1-R(${cosine}*${cosine}))))`);
  const bend = name(`R(R(${eta}*${cosine})+R(sqrt(${k})))`);
  return incident.map((x, i) => name(`${k}<0?0:R(R(${eta}*${x})-R(${bend}*${normal[i]}))`));
}

function faceForward([normal, incident, reference]: readonly Value[], name: Let): Value {
  const cosine = dot(reference, incident, name);
  return normal.map((x) => name(`${cosine}<0?${x}:-${x}`));
}

function cross([a, b]: readonly Value[], name: Let): Value {
  return [1, 2, 0].map((i) => name(`R(R(${a[i]}*${b[(i + 1) % 3]})-R(${b[i]}*${a[(i + 1) % 3]}))`));
}

function cofactor(matrix: Matrix, column: number, row: number, name: Let): Atom {
  const minor = determinant(
    matrix.toSpliced(column, 1).map((entries) => entries.toSpliced(row, 1)),
    name,
  );
  return (column + row) % 2 ? `(-${minor})` : minor;
}

function determinant(matrix: Matrix, name: Let): Atom {
  if (matrix.length === 1) return matrix[0][0];
  const cofactors = matrix[0].map((_, row) => cofactor(matrix, 0, row, name));
  return dot(matrix[0], cofactors, name);
}

function inverse([matrix]: readonly Matrix[], name: Let): Value {
  const adjugate = matrix.flatMap((entries, column) => entries.map((_, row) => cofactor(matrix, row, column, name)));
  // The stand-in for a singular matrix divides by +0.
  return divided(adjugate, name(`${determinant(matrix, name)}+0`), name);
}

// prettier-ignore
export const GEOMETRY: TranslateTable = [
  [Op.Dot, onVectors(([a, b], name) => [dot(a, b, name)])],
  [Op.OuterProduct, onVectors(([a, b], name) => b.flatMap((y) => a.map((x) => name(`R(${x}*${y})`))))],
  [Op.MatrixTimesVector, onMatrices(([matrix, [vector]], name) => transform(matrix, vector, name))],
  [Op.VectorTimesMatrix, onMatrices(([[vector], matrix], name) => matrix.map((column) => dot(vector, column, name)))],
  [Op.MatrixTimesMatrix, onMatrices(([left, right], name) => right.flatMap((column) => transform(left, column, name)))],
];

// prettier-ignore
export const GLSL_GEOMETRY: TranslateTable = [
  [Glsl.Length, onVectors(([vector], name) => [length(vector, name)])],
  [Glsl.Distance, onVectors(([a, b], name) => [length(a.map((x, i) => name(`R(${x}-${b[i]})`)), name)])],
  [Glsl.Normalize, onVectors(([vector], name) => divided(vector, length(vector, name), name))],
  [Glsl.Cross, onVectors(cross)],
  [Glsl.FaceForward, onVectors(faceForward)],
  [Glsl.Reflect, onVectors(reflect)],
  [Glsl.Refract, onVectors(refract)],
  [Glsl.Determinant, onMatrices(([matrix], name) => [determinant(matrix, name)])],
  [Glsl.MatrixInverse, onMatrices(inverse)],
];
