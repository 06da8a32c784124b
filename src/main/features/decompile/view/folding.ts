import { countBelow } from '../../../../core/ir/order';
import type { Listing, Spot } from './listing';

interface Fold {
  readonly key: string;
  /** The first and the last place that it hides. */
  readonly first: number;
  readonly last: number;
  /** How many the folds above it hide. */
  readonly hiddenAbove: number;
}

/** It lasts from step to step. The first word tells apart the lines of one instruction, such as `if` and `else`. */
export function foldKeyOf({ shows, before, after }: Spot): string | undefined {
  const line = shows === 'before' ? undefined : (after ?? before);
  return line?.foldLength ? `${line.inst} ${/^\W*\w*/.exec(line.text)![0].slice(0, 40)}` : undefined;
}

/** The rows that are left of a listing when some folds are closed. */
export class Folding {
  readonly rowCount: number;
  /** The outermost only. */
  private readonly folds: Fold[] = [];

  /** The folds that would hide the place `kept` stay open, and are left out of `keys`. */
  constructor(
    listing: Listing,
    public keys: readonly string[],
    kept = -1,
  ) {
    const closed = new Set(keys);
    let hiddenAbove = 0;
    for (let place = 0; closed.size > 0 && place < listing.placeCount; place++) {
      const key = foldKeyOf(listing.at(place));
      if (key === undefined || !closed.has(key)) continue;
      const last = lastHiddenBy(listing, place);
      if (kept > place && kept <= last) {
        closed.delete(key);
        continue;
      }
      this.folds.push({ key, first: place + 1, last, hiddenAbove });
      hiddenAbove += last - place;
      place = last;
    }
    this.keys = [...closed];
    this.rowCount = listing.placeCount - hiddenAbove;
  }

  /** For a hidden place, that of the line that it is folded into. */
  rowOf(place: number): number {
    const fold = this.lastFold(({ first }) => first, place);
    return fold ? Math.max(place, fold.last) - fold.hiddenAbove - sizeOf(fold) : place;
  }

  placeOf(row: number): number {
    const fold = this.lastFold(({ first, hiddenAbove }) => first - hiddenAbove, row);
    return fold ? row + fold.hiddenAbove + sizeOf(fold) : row;
  }

  hiddenBelow(place: number): number {
    const fold = this.lastFold(({ first }) => first, place + 1);
    return fold?.first === place + 1 ? sizeOf(fold) : 0;
  }

  private lastFold(startOf: (fold: Fold) => number, limit: number): Fold | undefined {
    const count = countBelow(this.folds.length, (index) => startOf(this.folds[index]), limit + 1);
    return count > 0 ? this.folds[count - 1] : undefined;
  }
}

function sizeOf({ first, last }: Fold): number {
  return last + 1 - first;
}

/** With the lines that the range has lost. */
function lastHiddenBy(listing: Listing, header: number): number {
  const spot = listing.at(header);
  const side = spot.after ? 'after' : 'before';
  const lastNumber = spot.numbers[side] + spot[side]!.foldLength;
  let place = header + 1;
  for (; place < listing.placeCount; place++) {
    const next = listing.at(place);
    if (next[side] && next.numbers[side] > lastNumber) break;
    if (side === 'before' && next.before && next.numbers.before === lastNumber) return place;
  }
  return place - 1;
}
