export interface Interval {
  start: number;
  end: number;
  /** Set by `packIntervals`. */
  slot: number;
}

/** Gives intervals that come within `gap` of each other different slots, as few as possible. Returns how many. */
export function packIntervals(intervals: Iterable<Interval>, gap: number): number {
  const ends: number[] = [];
  for (const interval of [...intervals].sort((a, b) => a.start - b.start)) {
    const free = ends.findIndex((end) => end + gap <= interval.start);
    interval.slot = free < 0 ? ends.length : free;
    ends[interval.slot] = interval.end;
  }
  return ends.length;
}

/** Widens the interval under `key` to hold both values, or starts one. */
export function cover<Key>(intervals: Map<Key, Interval>, key: Key, a: number, b: number): Interval {
  let interval = intervals.get(key);
  if (!interval) intervals.set(key, (interval = { start: a, end: a, slot: 0 }));
  interval.start = Math.min(interval.start, a, b);
  interval.end = Math.max(interval.end, a, b);
  return interval;
}
