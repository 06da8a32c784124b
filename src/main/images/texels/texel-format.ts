import type { Encoding, Texels } from '../../../core/exec/textures/texture';

/** How a file lays out its texels. */
export interface TexelFormat {
  readonly encoding: Encoding;
  /** The bytes of one slice. */
  sizeOf(width: number, height: number): number;
  /** Writes one slice as RGBA into texels that are still 0. */
  decode(bytes: Uint8Array, width: number, height: number, texels: Texels): void;
}

/** Writes the RGBA of the 4×4 texels whose block starts at `at`. */
export type BlockDecoder = (bytes: Uint8Array, at: number, block: Float32Array) => void;

export function blockFormat(encoding: Encoding, blockBytes: number, decodeBlock: BlockDecoder): TexelFormat {
  return {
    encoding,
    sizeOf: (width, height) => Math.ceil(width / 4) * Math.ceil(height / 4) * blockBytes,
    decode(bytes, width, height, texels) {
      const block = new Float32Array(64);
      for (let top = 0, at = 0; top < height; top += 4) {
        for (let left = 0; left < width; left += 4, at += blockBytes) {
          decodeBlock(bytes, at, block);
          const components = Math.min(4, width - left) * 4;
          for (let row = 0; row < 4 && top + row < height; row++) {
            const start = ((top + row) * width + left) * 4;
            for (let i = 0; i < components; i++) texels[start + i] = block[row * 16 + i];
          }
        }
      }
    },
  };
}

/** Up to 24 bits, counted from the lowest bit of the byte at `at`. */
export function bitsAt(bytes: Uint8Array, at: number, shift: number, count: number): number {
  const start = at + (shift >> 3);
  let word = 0;
  for (let i = 0; i * 8 < (shift & 7) + count; i++) word |= bytes[start + i] << (i * 8);
  return (word >>> (shift & 7)) & ((1 << count) - 1);
}

/** Repeats the highest bits of a value below it, to fill eight. */
export function widen(value: number, bits: number): number {
  return (value << (8 - bits)) | (value >> (2 * bits - 8));
}

/** Fills the texels with as many slices as they have room for. */
export function decodeSlices(format: TexelFormat, bytes: Uint8Array, [width, height]: number[], texels: Texels): void {
  const [size, length] = [format.sizeOf(width, height), width * height * 4];
  for (let slice = 0; slice * length < texels.length; slice++) {
    format.decode(bytes.subarray(slice * size), width, height, texels.subarray(slice * length));
  }
}
