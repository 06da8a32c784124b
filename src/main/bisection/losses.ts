// A driver's figures rise and fall along a pipeline. These searches find the rises that nothing later takes back.
import { nextToTry } from './search';

/** By position, and lower is better. Undefined where a module was tried and could not be measured. */
export type Costs = ReadonlyMap<number, number | undefined>;

/** The part of the scale that counts. */
export interface Band {
  readonly low: number;
  readonly high: number;
}

/** Between two measured positions the cost rose through this band, and it never came back into it. */
export interface Rise extends Band {
  readonly from: number;
  readonly to: number;
}

/** A pass with no more steps has each of them measured. */
const FIRST_SAMPLE = 32;
/** After this many modules the search follows one rise down, and no longer weighs it against the others. */
const BROAD_TRIES = 96;
const MAX_TRIES = 256;

/** In order. Their bands do not overlap, and fill `band` as far as the last cost reaches. */
export function lastingRises(costs: Costs, band: Band): Rise[] {
  const measured = [...costs.keys()].filter((position) => costs.get(position) !== undefined).sort((a, b) => a - b);
  const rises: Rise[] = [];
  for (let index = measured.length - 1, high = band.high; index > 0; index--) {
    const [from, to] = [measured[index - 1], measured[index]];
    high = Math.min(high, costs.get(to)!);
    const low = Math.max(band.low, costs.get(from)!);
    if (low < high) rises.unshift({ from, to, low, high });
  }
  return rises;
}

/** Of equal ones, the first. */
export function largestOf(rises: readonly Rise[]): Rise {
  return rises.reduce((best, rise) => (rise.high - rise.low > best.high - best.low ? rise : best));
}

/**
 * Narrows the largest lasting rise between 0 and `last`, whose costs are known and lie on either side of `band`.
 * `measure` adds the positions that it is given to `costs`.
 */
export async function narrowRise(
  costs: Costs,
  last: number,
  band: Band,
  measure: (positions: readonly number[]) => Promise<void>,
): Promise<Rise> {
  const parts = Math.min(last, FIRST_SAMPLE);
  await measure(Array.from({ length: parts - 1 }, (_, index) => Math.round(((index + 1) * last) / parts)));
  for (let rise: Rise | undefined; ;) {
    const rises = lastingRises(costs, band);
    const earlier = costs.size > BROAD_TRIES ? rise : undefined;
    const inside = rises.filter(({ from, to }) => earlier && from >= earlier.from && to <= earlier.to);
    rise = largestOf(inside.length > 0 ? inside : rises);
    const next = untriedWithin(costs, rise) ?? untriedAfter(costs, rise.to, last);
    if (next === undefined || costs.size > MAX_TRIES) return rise;
    await measure([next]);
  }
}

function untriedWithin(costs: Costs, { from, to }: Rise): number | undefined {
  const tried = [...costs.keys()].filter((position) => position >= from && position <= to);
  return nextToTry(tried.sort((a, b) => a - b));
}

/** What takes a rise back mostly follows it soon, so this looks 1, 2, 4… positions on. */
function untriedAfter(costs: Costs, position: number, last: number): number | undefined {
  for (let distance = 1; position + distance < last; distance *= 2)
    if (!costs.has(position + distance)) return position + distance;
  return undefined;
}
