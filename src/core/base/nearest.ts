import leven from 'leven';

/** The known name that the fewest typing errors lead to, whatever the case. */
export function nearest(name: string, known: readonly string[]): string | undefined {
  const distances = known.map((other) => leven(name.toLowerCase(), other.toLowerCase()));
  return known[distances.indexOf(distances.reduce((least, distance) => Math.min(least, distance), Infinity))];
}

/** A flag that is a few typing errors away, or else one that was cut short. */
export function closestFlag(flag: string, known: readonly string[]): string | undefined {
  const [best] = known.toSorted((a, b) => leven(flag, a) - leven(flag, b));
  if (leven(flag, best) <= Math.max(1, Math.round(flag.length / 4))) return best;
  return known.find((candidate) => candidate.startsWith(flag));
}
