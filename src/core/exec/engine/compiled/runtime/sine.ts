// The bits of `Math.fround(Math.sin(x))` and of the cosine, in a fraction of the time. A series comes close enough to
// settle how nearly every result rounds, and `Math` is asked about the rest.

/** The first has 33 bits, so its product with a count of half turns is exact. */
const [PI_HIGH, PI_LOW] = [3.1415926534682512, 1.2154201013012384e-10];
const LARGEST = 2 ** 17;
/** Adding it drops a fraction, to nearest. */
const ROUNDER = 1.5 * 2 ** 52;
/** The series is off by less than a quarter of this. */
const DOUBT = 2 ** -35;

/** The sine of what is left of `x` after some half turns, times a sign, rounded. NaN if that is in doubt. */
function sineAfter(x: number, halfTurns: number, sign: number): number {
  const r = x - halfTurns * PI_HIGH - halfTurns * PI_LOW;
  const r2 = r * r;
  const r4 = r2 * r2;
  const low = 1 - r2 * (1 / 6) + r4 * (1 / 120 - r2 * (1 / 5040));
  const high = 1 / 362880 - r2 * (1 / 39916800) + r4 * (1 / 6227020800 - r2 * (1 / 1307674368000));
  const series = low + r4 * r4 * high;
  const rounded = Math.fround(series * (r * (sign - DOUBT)));
  return rounded === Math.fround(series * (r * (sign + DOUBT))) && Math.abs(x) < LARGEST ? rounded : NaN;
}

export function sine(x: number): number {
  const halfTurns = x * (1 / Math.PI) + ROUNDER - ROUNDER;
  const result = sineAfter(x, halfTurns, 1 - 2 * (halfTurns & 1));
  return result === result ? result : Math.fround(Math.sin(x));
}

export function cosine(x: number): number {
  const halfTurns = x * (1 / Math.PI) - 0.5 + ROUNDER - ROUNDER;
  const result = sineAfter(x, halfTurns + 0.5, 2 * (halfTurns & 1) - 1);
  return result === result ? result : Math.fround(Math.cos(x));
}
