// The results that Vulkan allows, by "Precision of Individual Operations" in its appendix on SPIR-V.
import { smallestNormal } from '../../../../../src/core/semantics/values/floats';

export type Range = readonly [low: number, high: number];

export const ANYTHING: Range = [-Infinity, Infinity];
export const exactly = (x: number): Range => [x, x];
export const hull = (...numbers: number[]): Range => [Math.min(...numbers), Math.max(...numbers)];
export const isBounded = (range: Range) => range.every(Number.isFinite);
const reach = (range: Range) => Math.max(...range.map(Math.abs));
const hasZero = ([low, high]: Range) => low <= 0 && high >= 0;

const FRACTION_BITS: Record<number, number> = { 16: 10, 32: 23, 64: 52 };
const LARGEST: Record<number, number> = { 16: 65504, 32: 2 ** 128 - 2 ** 104, 64: Number.MAX_VALUE };

/** Interval arithmetic at a width. What may overflow or be a NaN may be anything, and a denormal may be zero. */
export class Precision {
  private readonly isHalf: boolean;

  constructor(private readonly width: number) {
    this.isHalf = width === 16;
  }

  operand(x: number) {
    return this.widen(exactly(x), 0);
  }

  rounded(range: Range) {
    return this.widen(range, this.ulpOf(range, this.width));
  }

  /** Doubles need be no more precise than singles. */
  ulps(range: Range, count: number) {
    return this.widen(range, count * this.ulpOf(range, Math.min(this.width, 32)));
  }

  add = (a: Range, b: Range) => this.rounded([a[0] + b[0], a[1] + b[1]]);
  subtract = (a: Range, b: Range) => this.add(a, [-b[1], -b[0]]);
  multiply = (a: Range, b: Range) => this.rounded(hull(...a.flatMap((x) => b.map((y) => x * y))));
  scale = (a: Range, factor: number) => this.multiply(a, this.rounded(exactly(factor)));

  divide(a: Range, b: Range) {
    const isInRange = !hasZero(b) && reach(b) <= 1 / smallestNormal(this.width);
    return isInRange ? this.ulps(hull(...a.flatMap((x) => b.map((y) => x / y))), 2.5) : ANYTHING;
  }

  /** In any order, so each partial sum may be as large as that of the magnitudes. */
  sum(terms: Range[]) {
    const total = (measure: (term: Range) => number) => terms.reduce((sum, term) => sum + measure(term), 0);
    const size = this.operand(total(reach));
    const error = (terms.length - 1) * (this.ulpOf(size, this.width) + smallestNormal(this.width));
    return this.widen([total((term) => term[0]), total((term) => term[1])], error);
  }

  dot = (a: Range[], b: Range[]) => this.sum(a.map((x, i) => this.multiply(x, b[i])));
  length = (vector: Range[]) => this.sqrt(this.dot(vector, vector));
  inverseSqrt = (x: Range) => this.ulps(hull(...x.map((end) => 1 / Math.sqrt(end))), 2);
  sqrt = (x: Range) => this.divide(exactly(1), this.inverseSqrt(x));
  exp = (x: Range, base = Math.E) =>
    this.ulps(hull(...x.map((end) => base ** end)), (this.isHalf ? 1 : 3) + 2 * reach(x));
  sinh = (x: Range) => this.scale(this.subtract(this.exp(x), this.exp([-x[1], -x[0]])), 0.5);
  cosh = (x: Range) => this.scale(this.add(this.exp(x), this.exp([-x[1], -x[0]])), 0.5);

  log(x: Range, log = Math.log) {
    const exact = hull(...x.map(log));
    const inside = x[1] >= 0.5 && x[0] <= 2 ? this.widen(exact, this.isHalf ? 2 ** -7 : 2 ** -21) : exact;
    return hull(...inside, ...this.ulps(exact, 3));
  }

  /** For the sine or cosine of an operand. */
  wave(x: Range, wave: (x: number) => number) {
    return reach(x) <= Math.PI ? this.widen(hull(...x.map(wave)), this.isHalf ? 2 ** -7 : 2 ** -11) : ANYTHING;
  }

  /** As the quotient is, it is unbounded for an x out of a divisor's range, and it jumps where y changes sign. */
  atan2(y: Range, x: Range) {
    if (!isBounded(this.divide(y, x)) || (x[0] < 0 && hasZero(y))) return ANYTHING;
    return this.ulps(hull(...y.flatMap((b) => x.map((a) => Math.atan2(b, a)))), this.isHalf ? 5 : 4096);
  }

  private ulpOf(range: Range, width: number) {
    return 2 ** (Math.floor(Math.log2(Math.max(reach(range), smallestNormal(this.width)))) - FRACTION_BITS[width]);
  }

  private widen([low, high]: Range, error: number): Range {
    const range: Range = [low - error, high + error];
    if (!(reach(range) <= LARGEST[this.width])) return ANYTHING;
    return range.some((end) => Math.abs(end) < smallestNormal(this.width)) ? hull(...range, 0) : range;
  }
}
