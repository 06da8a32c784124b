/** `skip` is for a module that cannot be judged. */
export type Mark = 'good' | 'bad' | 'skip';

export type Judge = (position: number) => Mark | Promise<Mark>;

/** Where good turns to bad. Whatever lies between the two was skipped, or the search gave up on it. */
export interface Boundary {
  readonly good: number;
  readonly bad: number;
}

/** Enough to find both ends of several long runs of skips among a million positions. */
const MAX_SKIPS = 64;

/** The middle of the widest gap. Those at the two ends come first, since an answer there always narrows the range. */
export function nextToTry(tried: readonly number[]): number | undefined {
  const widest = tried
    .slice(1)
    .map((end, index) => ({
      start: tried[index],
      width: end - tried[index],
      isOuter: index === 0 || end === tried.at(-1),
    }))
    .filter(({ width }) => width > 1)
    .sort((a, b) => Number(b.isOuter) - Number(a.isOuter) || b.width - a.width)
    .at(0);
  return widest && widest.start + (widest.width >> 1);
}

/** Position 0 is good and `last` is bad. Neither is judged, and no other twice. */
class Search {
  private readonly marks = new Map<number, Mark>();
  private skips = 0;

  constructor(
    private readonly last: number,
    private readonly judge: Judge,
  ) {
    this.marks.set(0, 'good').set(last, 'bad');
  }

  async narrow(from: number): Promise<Boundary> {
    for (let good = from; ;) {
      const bad = Math.min(...this.marked('bad').filter((position) => position > good));
      const next = this.skips < MAX_SKIPS ? this.untriedBetween(good, bad) : undefined;
      if (next === undefined) return { good, bad };
      if ((await this.mark(next)) === 'good') good = next;
    }
  }

  /** Looks 1, 2, 4… positions on. */
  async goodAfter(bad: number): Promise<number | undefined> {
    for (let distance = 1; bad + distance < this.last; distance *= 2)
      if ((await this.mark(bad + distance)) === 'good') return bad + distance;
    return undefined;
  }

  private marked(wanted: Mark): number[] {
    return [...this.marks].filter(([, mark]) => mark === wanted).map(([position]) => position);
  }

  private untriedBetween(good: number, bad: number): number | undefined {
    const skipped = this.marked('skip').filter((position) => position > good && position < bad);
    return nextToTry([good, ...skipped.sort((a, b) => a - b), bad]);
  }

  private async mark(position: number): Promise<Mark> {
    const known = this.marks.get(position);
    if (known) return known;
    const mark = await this.judge(position);
    this.marks.set(position, mark);
    if (mark === 'skip') this.skips++;
    return mark;
  }
}

export function findBoundary(last: number, judge: Judge): Promise<Boundary> {
  return new Search(last, judge).narrow(0);
}

/** For the steps of a pass, which may break the module and mend it a few steps later. Such a boundary is passed over. */
export async function findLastingBoundary(last: number, judge: Judge): Promise<Boundary> {
  const search = new Search(last, judge);
  for (let from = 0; ;) {
    const boundary = await search.narrow(from);
    const mended = await search.goodAfter(boundary.bad);
    if (mended === undefined) return boundary;
    from = mended;
  }
}
