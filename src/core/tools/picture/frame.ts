// A picture that may still be coarse in places, and the bytes in which its rows travel.
import type { Coverage, Tile } from './picture';

/** RGBA, the coverage, and whether it is exact. */
export const BYTES_PER_PIXEL = 4 * Float32Array.BYTES_PER_ELEMENT + 2;

export interface Frame extends Pick<Tile, 'width' | 'height' | 'pixels' | 'coverage'> {
  /** 0 where a pixel is not drawn yet, or only shows a neighbour. */
  readonly exact: Uint8Array;
}

/** From `top`, up to but without `bottom`. */
export interface Rows {
  readonly top: number;
  readonly bottom: number;
}

export function frameIn(buffer: ArrayBufferLike, width: number): Frame {
  const count = buffer.byteLength / BYTES_PER_PIXEL;
  const pixels = new Float32Array(buffer, 0, count * 4);
  const [coverage, exact] = [0, count].map((offset) => new Uint8Array(buffer, pixels.byteLength + offset, count));
  return { width, height: count / width, pixels, coverage, exact };
}

export function fateAt({ coverage }: Frame, at: number): Coverage {
  return coverage[at];
}

/** It shares the frame's memory. */
export function rowsOf({ width, pixels, coverage, exact }: Frame, { top, bottom }: Rows): Frame {
  const [start, end] = [top * width, bottom * width];
  return {
    width,
    height: bottom - top,
    pixels: pixels.subarray(start * 4, end * 4),
    coverage: coverage.subarray(start, end),
    exact: exact.subarray(start, end),
  };
}

export function copyFrame(from: Frame, onto: Frame): void {
  for (const part of ['pixels', 'coverage', 'exact'] as const) onto[part].set(from[part]);
}

export function joinedRows(a: Rows | undefined, b: Rows): Rows {
  return { top: Math.min(a?.top ?? Infinity, b.top), bottom: Math.max(a?.bottom ?? 0, b.bottom) };
}
