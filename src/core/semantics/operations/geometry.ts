import { Glsl, Op } from '../../spirv/generated/enums';
import { onMatrices, onVectors, type Matrix, type OperationTable, type Round, type Vector } from './operation';

function dot(a: Vector, b: Vector, round: Round): number {
  return a.map((x, i) => round(x * b[i])).reduce((sum, product) => round(sum + product));
}

export function transpose<T>(columns: readonly (readonly T[])[]): T[][] {
  return columns[0].map((_, row) => columns.map((column) => column[row]));
}

function transform(matrix: Matrix, vector: Vector, round: Round): Vector {
  return transpose(matrix).map((row) => dot(row, vector, round));
}

function length(vector: Vector, round: Round): number {
  return vector.length === 1 ? Math.abs(vector[0]) : round(Math.sqrt(dot(vector, vector, round)));
}

function normalize([vector]: readonly Vector[], round: Round): Vector | undefined {
  const divisor = length(vector, round);
  return divisor === 0 ? undefined : vector.map((x) => x / divisor);
}

function cross([a, b]: readonly Vector[], round: Round): Vector {
  return [1, 2, 0].map((i) => round(a[i] * b[(i + 1) % 3]) - round(b[i] * a[(i + 1) % 3]));
}

function reflect([incident, normal]: readonly Vector[], round: Round): Vector {
  const twice = round(2 * dot(normal, incident, round));
  return incident.map((x, i) => x - round(twice * normal[i]));
}

function refract([incident, normal, [eta]]: readonly Vector[], round: Round): Vector {
  const cosine = dot(normal, incident, round);
  const k = round(1 - round(round(eta * eta) * round(1 - round(cosine * cosine))));
  if (k < 0) return incident.map(() => 0);
  const bend = round(round(eta * cosine) + round(Math.sqrt(k)));
  return incident.map((x, i) => round(eta * x) - round(bend * normal[i]));
}

function cofactor(matrix: Matrix, column: number, row: number, round: Round): number {
  const minor = matrix.toSpliced(column, 1).map((entries) => entries.toSpliced(row, 1));
  return ((column + row) % 2 ? -1 : 1) * determinant(minor, round);
}

function determinant(matrix: Matrix, round: Round): number {
  if (matrix.length === 1) return matrix[0][0];
  const cofactors = matrix[0].map((_, row) => cofactor(matrix, 0, row, round));
  return dot(matrix[0], cofactors, round);
}

export function adjugate(matrix: Matrix, round: Round): Matrix {
  return matrix.map((entries, column) => entries.map((_, row) => cofactor(matrix, row, column, round)));
}

function inverse([matrix]: readonly Matrix[], round: Round): Matrix | undefined {
  const divisor = determinant(matrix, round);
  if (divisor === 0) return undefined;
  return adjugate(matrix, round).map((column) => column.map((x) => x / divisor));
}

// prettier-ignore
export const GEOMETRIC_OPERATIONS: OperationTable = [
  [Op.Dot, onVectors(([a, b], round) => dot(a, b, round))],
  [Op.OuterProduct, onVectors(([a, b]) => b.map((y) => a.map((x) => x * y)))],
  [Op.MatrixTimesVector, onMatrices(([matrix, [vector]], round) => transform(matrix, vector, round))],
  [Op.VectorTimesMatrix, onMatrices(([[vector], matrix], round) => matrix.map((column) => dot(vector, column, round)))],
  [Op.MatrixTimesMatrix, onMatrices(([left, right], round) => right.map((column) => transform(left, column, round)))],
];

// prettier-ignore
export const GLSL_GEOMETRIC_OPERATIONS: OperationTable = [
  [Glsl.Length, onVectors(([vector], round) => length(vector, round))],
  [Glsl.Distance, onVectors(([a, b], round) => length(a.map((x, i) => round(x - b[i])), round))],
  [Glsl.Normalize, onVectors(normalize)],
  [Glsl.Cross, onVectors(cross)],
  [Glsl.FaceForward, onVectors(([normal, incident, reference], round) => (dot(reference, incident, round) < 0 ? normal : normal.map((x) => -x)))],
  [Glsl.Reflect, onVectors(reflect)],
  [Glsl.Refract, onVectors(refract)],
  [Glsl.Determinant, onMatrices(([matrix], round) => determinant(matrix, round))],
  [Glsl.MatrixInverse, onMatrices(inverse)],
];
