import type { Texels } from '../../core/exec/textures/texture';
import { srgbToLinear } from '../../core/exec/textures/srgb';
import { allocateLevel, checkShape, type Shape, type Decoded } from './texels/shape';

/** The texture as a view shows it whose components are such as `bgr1`. */
export function swizzled(shape: Shape, levels: readonly Texels[], swizzle: string): Decoded {
  if (!/^[rgba01]{4}$/.test(swizzle)) throw new Error('its swizzle is not four of the letters rgba01');
  // Alpha is linear, so in sRGB it cannot change places with a colour.
  const isWidened = shape.encoding === 'srgb8' && /a.|[rgb]$/.test(swizzle);
  const result = isWidened ? checkShape({ ...shape, encoding: 'float' }) : shape;
  const one = levels[0] instanceof Uint8Array && !isWidened ? 255 : 1;
  const shown = levels.map((source, level) => {
    const texels = allocateLevel(result, level);
    for (let channel = 0; channel < 4; channel++) {
      const from = 'rgba'.indexOf(swizzle[channel]);
      for (let at = 0; at < texels.length; at += 4) {
        if (from < 0) texels[at + channel] = swizzle[channel] === '1' ? one : 0;
        else if (!isWidened) texels[at + channel] = source[at + from];
        else texels[at + channel] = from < 3 ? srgbToLinear(source[at + from] / 255) : source[at + from] / 255;
      }
    }
    return texels;
  });
  return { shape: result, levels: shown };
}
