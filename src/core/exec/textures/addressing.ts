import { OUTSIDE } from './image-view';
import { ADDRESS_MODES } from './sampler';

const REPEAT = ADDRESS_MODES.indexOf('repeat');
export const CLAMP = ADDRESS_MODES.indexOf('clamp');
const MIRROR = ADDRESS_MODES.indexOf('mirror');
const BORDER = ADDRESS_MODES.indexOf('border');

/** Even, and so far out that no offset leads back into the image. */
const FAR = 1024;

/** A normalized coordinate that addresses the same texels, and is small enough for 32-bit indices. NaN counts as 0. */
export function tamed(coordinate: number): number {
  if (Math.abs(coordinate) <= FAR) return coordinate;
  return Math.sign(coordinate) * FAR + (coordinate % 2 || 0) || 0;
}

function wrapOutside(index: number, size: number, mode: number): number {
  if (mode === REPEAT && (size & (size - 1)) === 0) return index & (size - 1);
  if (mode === BORDER) return OUTSIDE;
  if (mode === CLAMP) return index < 0 ? 0 : size - 1;
  const mirrored = index < 0 ? ~index : index;
  if (mode === REPEAT) return index < 0 ? size - 1 - (mirrored % size) : index % size;
  if (mode !== MIRROR) return Math.min(mirrored, size - 1);
  const phase = mirrored % (2 * size);
  return phase < size ? phase : 2 * size - 1 - phase;
}

/** The texel that an index stands for, or OUTSIDE for the border. A mode is its position in ADDRESS_MODES. */
export function wrap(index: number, size: number, mode: number): number {
  return index >= 0 && index < size ? index : wrapOutside(index, size, mode);
}
