// Tells a picture that changed from one that was only rounded otherwise.
import { Coverage, type Tile } from './picture';

/** Of the larger value, or of 1 if that is more. It lets one step of an 8-bit target pass. */
const TOLERANCE = 1.25 / 255;
/** Of the pixels that were drawn. At least one is allowed. */
const MOVED_EDGE_SHARE = 1 / 1000;

type Pixels = Pick<Tile, 'width' | 'height' | 'pixels' | 'coverage'>;

/** How many pixels of each kind a picture has. One with both NaN and an infinity counts as NaN. */
export interface PixelCounts {
  readonly empty: number;
  readonly shaded: number;
  readonly discarded: number;
  readonly failed: number;
  readonly nan: number;
  readonly infinite: number;
}

export interface PixelChange {
  readonly x: number;
  readonly y: number;
  /** In any channel. Infinity if only one is drawn, or finite. */
  readonly distance: number;
}

export interface PictureDifference {
  /**
   * `rounding`: each pixel is within the tolerance, but for a thousandth of them that lie on an edge which moved by less
   * than a pixel. A NaN, an infinity or a failure that comes or goes is always `changed`.
   */
  readonly verdict: 'same' | 'rounding' | 'changed';
  /** Pixels that differ at all. */
  readonly differing: number;
  /** Those that differ by more than the tolerance. */
  readonly changed: number;
  /** The pixel that differs most. One that no edge explains goes first. */
  readonly largest?: PixelChange;
  readonly before: PixelCounts;
  readonly after: PixelCounts;
}

export function countPixels({ pixels, coverage }: Pixels): PixelCounts {
  const counts = [0, 0, 0, 0];
  let [nan, infinite] = [0, 0];
  for (let at = 0; at < coverage.length; at++) {
    counts[coverage[at]]++;
    const size = Math.abs(pixels[at * 4]) + Math.abs(pixels[at * 4 + 1]) + Math.abs(pixels[at * 4 + 2]);
    const whole = size + Math.abs(pixels[at * 4 + 3]);
    if (Number.isNaN(whole)) nan++;
    else if (whole === Infinity) infinite++;
  }
  const [empty, shaded, discarded, failed] = counts;
  return { empty, shaded, discarded, failed, nan, infinite };
}

/** Between two pixels, in multiples of the tolerance if `isRelative`. */
export function distanceOf(a: Pixels, b: Pixels, at: number, isRelative: boolean): number {
  if (a.coverage[at] !== b.coverage[at]) return Infinity;
  let largest = 0;
  for (let i = 0; i < 4; i++) {
    const x = a.pixels[at * 4 + i];
    const y = b.pixels[at * 4 + i];
    if (x === y || Object.is(x, y)) continue;
    if (!Number.isFinite(x - y)) return Infinity;
    largest = Math.max(largest, Math.abs(x - y) / (isRelative ? TOLERANCE * Math.max(Math.abs(x), Math.abs(y), 1) : 1));
  }
  return largest;
}

/** Whether a pixel of `a` is finite, and could be made of those around its place in `b`. */
function liesOnEdge(a: Pixels, b: Pixels, x: number, y: number): boolean {
  const at = y * a.width + x;
  const around: number[] = [];
  for (let row = Math.max(y - 1, 0); row <= Math.min(y + 1, a.height - 1); row++)
    for (let column = Math.max(x - 1, 0); column <= Math.min(x + 1, a.width - 1); column++)
      if (b.coverage[row * a.width + column] === a.coverage[at]) around.push(row * a.width + column);
  return (
    a.coverage[at] !== Coverage.Failed &&
    [0, 1, 2, 3].every((i) => {
      const value = a.pixels[at * 4 + i];
      const margin = TOLERANCE * Math.max(Math.abs(value), 1);
      const others = around.map((other) => b.pixels[other * 4 + i]);
      return Number.isFinite(value) && value >= Math.min(...others) - margin && value <= Math.max(...others) + margin;
    })
  );
}

/** They have one size. */
export function comparePictures(a: Pixels, b: Pixels): PictureDifference {
  const [before, after] = [countPixels(a), countPixels(b)];
  const allowed = Math.max((before.shaded + before.discarded) * MOVED_EDGE_SHARE, 1);
  let [differing, changed, worstRank] = [0, 0, 0];
  let largest: PixelChange | undefined;
  for (let at = 0; at < a.coverage.length; at++) {
    const distance = distanceOf(a, b, at, false);
    if (distance === 0) continue;
    differing++;
    const [x, y] = [at % a.width, Math.floor(at / a.width)];
    const isChanged = distanceOf(a, b, at, true) > 1;
    if (isChanged) changed++;
    if (worstRank === 2 && distance <= largest!.distance) continue;
    const rank = !isChanged ? 0 : liesOnEdge(a, b, x, y) && liesOnEdge(b, a, x, y) ? 1 : 2;
    if (rank > worstRank || (rank === worstRank && distance > (largest?.distance ?? 0)))
      [largest, worstRank] = [{ x, y, distance }, rank];
  }
  const verdict = worstRank === 2 || changed > allowed ? 'changed' : differing > 0 ? 'rounding' : 'same';
  return { verdict, differing, changed, largest, before, after };
}
