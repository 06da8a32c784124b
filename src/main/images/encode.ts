import { extname } from 'node:path';
import { UsageError } from '../../core/base/errors';
import type { Tile } from '../../core/tools/picture/picture';

export const PICTURE_FORMATS = ['png', 'exr', 'raw'] as const;
export type PictureFormat = (typeof PICTURE_FORMATS)[number];

export function pictureFormatOf(path: string): PictureFormat {
  const format = PICTURE_FORMATS.find((format) => extname(path).toLowerCase() === `.${format}`);
  if (!format) throw new UsageError(`${path}: a picture's name ends in .png, .exr or .raw`);
  return format;
}

/** A PNG has 8 bits and no transfer function. The others keep each 32-bit float, NaN too. */
export async function encodePicture(
  { width, height, pixels }: Pick<Tile, 'width' | 'height' | 'pixels'>,
  format: PictureFormat,
): Promise<Uint8Array> {
  if (format === 'png') return (await import('./png')).encodePng(width, height, pixels);
  if (format === 'exr') return (await import('./exr')).encodeExr(width, height, pixels);
  return new Uint8Array(pixels.slice().buffer);
}
