const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
const encoder = new TextEncoder();

/** The index just past the literal string that starts at `start`, or -1 if it has no terminator before `end`. */
export function stringEnd(words: ArrayLike<number>, start: number, end: number): number {
  for (let at = start; at < end; at++) {
    const word = words[at];
    if (!(word & 0xff && word & 0xff00 && word & 0xff0000 && word & 0xff000000)) return at + 1;
  }
  return -1;
}

/** The bytes of a literal string, without its terminator. */
export function stringBytes(words: ArrayLike<number>, start: number, end: number): Uint8Array {
  const bytes = new Uint8Array((end - start) * 4);
  for (let i = 0; i < bytes.length; i++) {
    bytes[i] = words[start + (i >> 2)] >>> ((i & 3) * 8);
    if (bytes[i] === 0) return bytes.subarray(0, i);
  }
  return bytes;
}

export function decodeString(words: ArrayLike<number>, start: number, end: number): string {
  return decoder.decode(stringBytes(words, start, end));
}

export function encodeString(text: string): number[] {
  const bytes = encoder.encode(text);
  const words = new Array<number>((bytes.length >> 2) + 1).fill(0);
  bytes.forEach((byte, i) => (words[i >> 2] += byte * 2 ** ((i & 3) * 8)));
  return words;
}
