/** The indices of a longest increasing subsequence of the values from `least` up to `limit`. */
export function longestIncreasingRun(values: ArrayLike<number>, least = 1, limit = 2 ** 31 - 1): number[] {
  // By length less one, the index at which the best run of that length ends.
  const ends: number[] = [];
  // By index, the one before it in its run. Up to the first value that is out of order, `ends` tells.
  let previous: Int32Array | undefined;
  let greatest = 0;
  for (let index = 0, { length } = values; index < length; index++) {
    const value = values[index];
    if (value < least || value >= limit) continue;
    const place = value > greatest ? ends.length : placeAmong(ends, values, value);
    if (place < ends.length) previous ??= chained(ends, length);
    if (previous && place > 0) previous[index] = ends[place - 1];
    ends[place] = index;
    if (place === ends.length - 1) greatest = value;
  }
  for (let place = ends.length - 1; previous && place > 0; place--) ends[place - 1] = previous[ends[place]];
  return ends;
}

/** That of the first run that does not end below the value. */
function placeAmong(ends: readonly number[], values: ArrayLike<number>, value: number): number {
  let low = 0;
  for (let high = ends.length; low < high;) {
    const middle = (low + high) >> 1;
    if (values[ends[middle]] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

function chained(run: readonly number[], length: number): Int32Array {
  const previous = new Int32Array(length);
  for (let place = 1; place < run.length; place++) previous[run[place]] = run[place - 1];
  return previous;
}
