import { cases, type Case } from './case';
import { ANYTHING, exactly, hull, isBounded, type Precision, type Range } from './precision';
import { FLOATS, matrix, vector, type Type } from './types';

const ONE = exactly(1);
const chunks = <T>(list: T[], size: number) =>
  Array.from({ length: list.length / size }, (_, i) => list.slice(i * size, (i + 1) * size));
const rowsOf = (columns: Range[][]) => columns[0].map((_, row) => columns.map((column) => column[row]));
const negated = ([low, high]: Range): Range => [-high, -low];

/** Vulkan states no precision for it. This is that of a sum of one product for each permutation, in any order. */
function determinant(p: Precision, columns: Range[][]) {
  const terms = ([first, ...others]: Range[][]): Range[] =>
    others.length === 0
      ? first
      : first.flatMap((entry, row) =>
          terms(others.map((column) => column.toSpliced(row, 1))).map((term) =>
            p.multiply(row % 2 ? negated(entry) : entry, term),
          ),
        );
  return p.sum(terms(columns));
}

function inverse(p: Precision, columns: Range[][]) {
  const reciprocal = p.divide(ONE, determinant(p, columns));
  return columns.flatMap((entries, column) =>
    entries.map((_, row) => {
      const minor = determinant(
        p,
        columns.toSpliced(row, 1).map((other) => other.toSpliced(column, 1)),
      );
      return p.multiply((row + column) % 2 ? negated(minor) : minor, reciprocal);
    }),
  );
}

function refract(p: Precision, incident: Range[], normal: Range[], eta: Range) {
  const cosine = p.dot(normal, incident);
  const k = p.subtract(ONE, p.multiply(p.multiply(eta, eta), p.subtract(ONE, p.multiply(cosine, cosine))));
  if (k[1] < 0) return incident.map(() => exactly(0));
  const bend = p.add(p.multiply(eta, cosine), p.sqrt(k));
  return incident.map((x, i) => p.subtract(p.multiply(eta, x), p.multiply(bend, normal[i])));
}

function faceForward(p: Precision, normal: Range[], incident: Range[], reference: Range[]) {
  const side = p.dot(reference, incident);
  if (!isBounded(side)) return normal.map(() => ANYTHING);
  return normal.map((x) => hull(...side.flatMap((end) => (end < 0 ? x : negated(x)))));
}

function geometry(type: Type): Case[] {
  const [two, three] = [vector(type, 2), vector(type, 3)];
  const tall = matrix(type, 3, 2);
  /** Its formula takes the scalars of the operands in threes. */
  const inherited = (
    name: string,
    result: Type,
    operands: Type[],
    formula: (p: Precision, ...threes: Range[][]) => Range[],
    rest: Partial<Case> = {},
  ) =>
    cases(name, result, operands, {
      allowed: (p, scalars) => formula(p, ...[0, 3, 6, 9].map((start) => scalars.slice(start, start + 3))),
      ...rest,
    });
  const transform = (p: Precision, columns: Range[][], x: Range[]) => rowsOf(columns).map((row) => p.dot(row, x));
  return [
    ...cases('OpVectorTimesScalar', two, [two, type]),
    ...cases('OpMatrixTimesScalar', tall, [tall, type]),
    ...cases('OpOuterProduct', tall, [three, two]),
    ...inherited('OpDot', type, [three, three], (p, a, b) => [p.dot(a, b)]),
    ...inherited('OpMatrixTimesVector', three, [tall, two], (p, a, b, x) => transform(p, [a, b], x)),
    ...inherited('OpVectorTimesMatrix', two, [three, tall], (p, x, a, b) => [p.dot(x, a), p.dot(x, b)]),
    ...inherited('OpMatrixTimesMatrix', tall, [tall, matrix(type, 2, 2)], (p, a, b, ...right) =>
      chunks(right.flat(), 2).flatMap((column) => transform(p, [a, b], column)),
    ),
    ...[type, three].flatMap((operand) => [
      ...inherited('Length', type, [operand], (p, x) => [p.length(x)]),
      ...inherited(
        'Normalize',
        operand,
        [operand],
        (p, x) => x.map((part) => p.multiply(part, p.ulps(p.inverseSqrt(p.dot(x, x)), 2.5))),
        {
          isUndefined: (numbers) => numbers.every((x) => x === 0),
          mayBeUndefined: true,
        },
      ),
    ]),
    ...inherited('Distance', type, [three, three], (p, a, b) => [p.length(a.map((x, i) => p.subtract(x, b[i])))]),
    ...inherited('Cross', three, [three, three], (p, a, b) =>
      [
        [1, 2],
        [2, 0],
        [0, 1],
      ].map(([i, j]) => p.subtract(p.multiply(a[i], b[j]), p.multiply(a[j], b[i]))),
    ),
    ...inherited('Reflect', three, [three, three], (p, incident, normal) =>
      incident.map((x, i) => p.subtract(x, p.multiply(p.scale(p.dot(normal, incident), 2), normal[i]))),
    ),
    ...inherited('Refract', three, [three, three, type], (p, incident, normal, [eta]) =>
      refract(p, incident, normal, eta),
    ),
    ...inherited('FaceForward', three, [three, three, three], faceForward),
    ...[2, 3, 4].flatMap((size) => {
      const square = matrix(type, size, size);
      return [
        ...cases('Determinant', type, [square], { allowed: (p, entries) => [determinant(p, chunks(entries, size))] }),
        ...cases('MatrixInverse', square, [square], {
          allowed: (p, entries) => inverse(p, chunks(entries, size)),
          isUndefined: (numbers) => numbers.every((x, i) => Math.abs(x) < 4 && (i >= size || x === 0)),
          mayBeUndefined: true,
        }),
      ];
    }),
  ];
}

export const GEOMETRY_CASES = FLOATS.flatMap(geometry);
