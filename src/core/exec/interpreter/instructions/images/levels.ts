// The level of detail before bias and clamps, with the range in which it may lie.
import type { SampledImage } from '../../../textures/sampled-image';
import { cornersOf, errorOf, rounded, spanAround, type Span } from './drift';

/** Of three axes, like a coordinate. */
type Slope = readonly Span[];

function lodAt(image: SampledImage, [a, b, c]: readonly number[], x: readonly number[], y: readonly number[]): number {
  return image.gradientLod(a, b, c, x[0], x[1], x[2], y[0], y[1], y[2]);
}

const valuesOf = (spans: readonly Span[]): number[] => spans.map(({ value }) => value);

/** A footprint's size is a norm of the slopes, so it moves by no more than the sizes of their errors. */
function spanOfLod(image: SampledImage, value: number, point: readonly Span[], x: Slope, y: Slope): Span {
  const direction = image.isCube ? point.slice(0, 3) : [];
  if ([...direction, ...x, ...y].every((span) => errorOf(span) === 0)) return spanAround(value);
  let [low, high] = [value, value];
  for (const corner of cornersOf(direction)) {
    const size = 2 ** lodAt(image, corner, valuesOf(x), valuesOf(y));
    const spread = [0, 1, 2].reduce((sum, axis) => {
      const error = [0, 0, 0].with(axis, Math.max(errorOf(x[axis]), errorOf(y[axis])));
      return sum + 2 ** lodAt(image, corner, error, error);
    }, 0);
    low = Math.min(low, Math.log2(Math.max(size - spread, 0)));
    high = Math.max(high, Math.log2(size + spread));
  }
  return low <= high ? { value, low, high } : { value, low: -Infinity, high: Infinity };
}

export function lodOfGradients(image: SampledImage, point: readonly Span[], x: Slope, y: Slope): Span {
  return spanOfLod(image, lodAt(image, valuesOf(point), valuesOf(x), valuesOf(y)), point, x, y);
}

/** `quad` has the point of each lane that is there. */
export function lodInQuad(image: SampledImage, quad: readonly (readonly Span[] | undefined)[], lane: number): Span {
  const points = quad.map((point) => (point ?? quad[lane]!).slice(0, 3));
  const present = quad.reduce((mask, point, i) => (point ? mask | (1 << i) : mask), 0);
  const value = image.quadLod(Float64Array.from(valuesOf(points.flat())), present, lane);
  const [x, y] = [1, 2].map((neighbour) =>
    points[0].map((from, axis) => {
      const to = points[neighbour][axis];
      return rounded(to.value - from.value, errorOf(from) + errorOf(to));
    }),
  );
  return spanOfLod(image, value, points[lane], x, y);
}
