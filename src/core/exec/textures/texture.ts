/** How a texel's numbers are held, and what they mean. An 8-bit picture stays at four bytes a texel. */
export type Encoding = 'unorm8' | 'srgb8' | 'float' | 'int' | 'uint';

export type Texels = Uint8Array | Float32Array | Int32Array | Uint32Array;

/** A decoded image, as plain data. Its arrays lie in shared memory, so handing it to a thread copies nothing. */
export interface Texture {
  readonly dimension: '1d' | '2d' | '3d' | 'cube';
  readonly width: number;
  readonly height: number;
  readonly depth: number;
  /** A cube has six for each element, in the order +X, -X, +Y, -Y, +Z, -Z. */
  readonly layers: number;
  readonly encoding: Encoding;
  /**
   * The largest first. Each holds RGBA by layer, then slice, row from the top, and column. A component that the file
   * lacks is 0, and a missing alpha 1. Depth is in R.
   */
  readonly levels: readonly Texels[];
}

export const COMPONENTS = 4;
export const CUBE_FACES = 6;

const ARRAYS = { unorm8: Uint8Array, srgb8: Uint8Array, float: Float32Array, int: Int32Array, uint: Uint32Array };

/** Room for `count` texels of four zeros, in shared memory. */
export function allocateTexels(encoding: Encoding, count: number): Texels {
  const Numbers: { new (buffer: SharedArrayBuffer): Texels; BYTES_PER_ELEMENT: number } = ARRAYS[encoding];
  return new Numbers(new SharedArrayBuffer(count * COMPONENTS * Numbers.BYTES_PER_ELEMENT));
}

/** The width, height or depth of a mip level, from that of the largest. */
export function sideAt(side: number, level: number): number {
  return Math.max(side >> level, 1);
}
