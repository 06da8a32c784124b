import { inflateSync } from 'node:zlib';

/** Throws unless the file reaches as far as `end`. */
export function need(file: Buffer, end: number): void {
  if (!(end <= file.length)) throw new Error(`it is cut short, with ${file.length} bytes of at least ${end}`);
}

/** Stops at the size that the header has stated, and checks the stream's sum. */
export function inflateAtMost(bytes: Uint8Array, size: number): Buffer {
  try {
    return inflateSync(bytes, { maxOutputLength: size });
  } catch (error) {
    const isTooLong = (error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE';
    const cause = isTooLong ? 'is larger than its header says' : `does not inflate (${(error as Error).message})`;
    throw new Error(`its compressed data ${cause}`, { cause: error });
  }
}
