/** The indices of a longest increasing subsequence of the values that are not 0. */
export function longestIncreasingRun(values: ArrayLike<number>): number[] {
  const previous = new Int32Array(values.length);
  // By length less one, the index at which the best run of that length ends.
  const ends: number[] = [];
  for (let index = 0; index < values.length; index++) {
    const value = values[index];
    if (!value) continue;
    let high = ends.length;
    let low = high > 0 && value > values[ends[high - 1]] ? high : 0;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (values[ends[middle]] < value) low = middle + 1;
      else high = middle;
    }
    previous[index] = low > 0 ? ends[low - 1] : -1;
    ends[low] = index;
  }
  for (let length = ends.length - 1; length > 0; length--) ends[length - 1] = previous[ends[length]];
  return ends;
}
