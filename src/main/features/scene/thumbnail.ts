import { linearToSrgb } from '../../../core/exec/textures/srgb';
import { COMPONENTS, sideAt, type Texture } from '../../../core/exec/textures/texture';
import type { Thumbnail } from './models';

const SIDE = 64;

/** Of the first layer or slice. 8-bit colours are shown as stored, floats as light, and integers up to 255. */
export function thumbnailOf({ levels, encoding, ...full }: Texture): Thumbnail {
  const level = Math.min(
    Math.max(Math.floor(Math.log2(Math.max(full.width, full.height) / SIDE)), 0),
    levels.length - 1,
  );
  const [columns, rows] = [sideAt(full.width, level), sideAt(full.height, level)];
  const scale = Math.min(SIDE / Math.max(columns, rows), 1);
  const [width, height] = [columns, rows].map((side) => Math.max(Math.round(side * scale), 1));
  const bytes = Array.from({ length: width * height * COMPONENTS }, (_, at) => {
    const [pixel, component] = [Math.floor(at / COMPONENTS), at % COMPONENTS];
    const [x, y] = [
      Math.floor(((pixel % width) * columns) / width),
      Math.floor((Math.floor(pixel / width) * rows) / height),
    ];
    const value = levels[level][(y * columns + x) * COMPONENTS + component];
    // Alpha often holds data, which would hide the colours.
    if (component === 3) return 255;
    return encoding === 'float' ? Math.round(255 * linearToSrgb(Math.min(Math.max(value || 0, 0), 1))) : value;
  });
  return { width, height, bytes };
}
