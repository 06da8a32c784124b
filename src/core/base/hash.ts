/** Folds a word into a hash that stays a small integer, so that it is a cheap Map key. */
export function mixHash(hash: number, word: number): number {
  const mixed = Math.imul(Math.imul(hash + 1, 0x297a2d39) ^ word, 0x2c1b3c6d);
  return (mixed ^ (mixed >>> 15)) & 0x3fffffff;
}
