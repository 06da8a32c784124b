import fc from 'fast-check';
import { encodeFloat, signBit, smallestNormal } from '../../../../../src/core/semantics/values/floats';
import { Domain } from '../../../../../src/core/semantics/values/values';
import type { Type } from './types';

const SAMPLED_ROWS = 80;
const ORDINARY = [0.3, -0.7, 1, -1, 0.5, 1.25, -2.5, 3, 0];
/** The ends of each integer type, and where a float of each width stops holding all integers or overflows. */
const POWERS = [7, 8, 11, 15, 16, 24, 31, 32, 53, 63, 64];

/** The most telling come first. */
function integerEdges(width: number) {
  const top = signBit(width);
  const half = 1n << BigInt(width >> 1);
  const near = [0n, 1n, -1n, top, top - 1n, 2n, -2n, top + 1n, 3n, -3n, 7n, -7n, half, half - 1n];
  return [...near, ...[-1, 0, 1].map((step) => BigInt(width + step)), 0x5555555555555555n, 0x9e3779b97f4a7c15n];
}

function floatEdges(width: number) {
  const [one, least, infinity] = [1, smallestNormal(width), Infinity].map((x) => encodeFloat(x, width));
  const halfUlpOfOne = encodeFloat(2 ** -least.toString(2).length, width);
  const ordinary = [0.1, 0.5, 1.5, 2, 2.5, Math.PI, 7].map((x) => encodeFloat(x, width));
  const magnitudes = [0n, one, infinity, encodeFloat(NaN, width), 1n, least - 1n, least, infinity - 1n];
  return [...magnitudes, one - 1n, one + 1n, halfUlpOfOne, ...ordinary].flatMap((x) => [x, x | signBit(width)]);
}

/** For an operation of one operand: around the limits of each type that it may be converted to, and ties in rounding. */
function conversionEdges({ domain, width }: Type) {
  if (domain === Domain.Integer) {
    const ties = [11, 24, 53].flatMap((digits) =>
      [15, 30, 62].flatMap((top) => (top < digits ? [] : 2n ** BigInt(top) + 2n ** BigInt(top - digits))),
    );
    return [...POWERS.map((power) => 2n ** BigInt(power)), ...ties, 65520n].flatMap((x) => [
      x - 1n,
      x,
      x + 1n,
      -x - 1n,
      -x,
    ]);
  }
  const ties = [
    1 + 2 ** -11,
    1 + 3 * 2 ** -11,
    1 + 2 ** -24,
    1 + 3 * 2 ** -24,
    65520,
    2 ** -25,
    2 ** -150,
    2 ** 128 - 2 ** 103,
  ];
  return [
    ...POWERS.flatMap((power) => [2 ** power, 2 ** power - 1, 2 ** power + 1]),
    ...ties,
    0.5,
    2 ** -14,
    2 ** -126,
    10,
    80,
  ]
    .map((x) => encodeFloat(x, width))
    .flatMap((x) => [x - 1n, x, x + 1n])
    .flatMap((x) => [x, x | signBit(width)]);
}

function edgesOf({ domain, width, values }: Type) {
  if (values) return values.map((x) => (domain === Domain.Float ? encodeFloat(x, width) : BigInt(x)));
  return domain === Domain.Float ? floatEdges(width) : integerEdges(width);
}

const product = (lists: bigint[][]) =>
  lists.reduce<bigint[][]>((rows, list) => rows.flatMap((row) => list.map((x) => [...row, x])), [[]]);

const sample = (columns: fc.Arbitrary<bigint>[]) =>
  fc.sample(fc.noBias(fc.tuple(...columns)), { seed: 1, numRuns: SAMPLED_ROWS });
const among = (lists: bigint[][]) => sample(lists.map((list) => fc.constantFrom(...list)));

function candidates(leaves: Type[]) {
  const edges = leaves.map(edgesOf);
  const anyBits = sample(
    leaves.map(({ width, values }, i) =>
      values ? fc.constantFrom(...edges[i]) : fc.bigInt(0n, 2n ** BigInt(width) - 1n),
    ),
  );
  if (leaves.length === 1) return [...product([[...edges[0], ...conversionEdges(leaves[0])]]), ...anyBits];
  if (leaves.length === 2) return [...product(edges), ...anyBits];
  // Among many edge values there is nearly always one that makes the result undefined or infinite.
  const ordinary = leaves.map((leaf) =>
    edgesOf({ values: leaf.domain === Domain.Float ? ORDINARY : [0, 1, 2, -1, -3], ...leaf }),
  );
  const corners = leaves.length === 3 ? product(edges.map((list) => list.slice(0, 8))) : [];
  return [...corners, ...among(edges), ...among(ordinary), ...anyBits];
}

/** The bits of these scalars in each trial: all pairs of edge values, or a seeded sample where there are more scalars. */
export function rowsFor(leaves: Type[]) {
  const rows = candidates(leaves).map((row) => row.map((bits, i) => BigInt.asUintN(leaves[i].width, bits)));
  return [...new Map(rows.map((row) => [row.join(), row])).values()];
}
