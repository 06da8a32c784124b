/** A longer copy of a typed array, with zeros in the new part. */
export function grown<Column extends Int32Array | Uint32Array | Uint16Array | Uint8Array>(
  column: Column,
  length: number,
): Column {
  const larger = new (column.constructor as new (length: number) => Column)(length);
  larger.set(column);
  return larger;
}

/** The index of the last of some ascending numbers that is at most `limit`; 0 if none is. */
export function lastAtMost(ascending: ArrayLike<number>, limit: number): number {
  let low = 0;
  for (let high = ascending.length; high - low > 1;) {
    const middle = (low + high) >> 1;
    if (ascending[middle] <= limit) low = middle;
    else high = middle;
  }
  return low;
}
