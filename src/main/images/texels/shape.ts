import { InputError } from '../../../core/base/errors';
import { allocateTexels, type Encoding, sideAt, type Texels, type Texture } from '../../../core/exec/textures/texture';

/** A 1D image may be longer, since it also fills a texel buffer. */
export const MAX_IMAGE_SIDE = 32_768;
export const MAX_IMAGE_BYTES = 2 ** 31;

/** What a file's header says. */
export interface Shape extends Omit<Texture, 'levels'> {
  /** 0 for a file that holds the largest level, and leaves the others to be generated. */
  readonly levelCount: number;
}

export interface Decoded {
  readonly shape: Shape;
  readonly levels: readonly Texels[];
}

export function isEightBit(encoding: Encoding): boolean {
  return encoding === 'unorm8' || encoding === 'srgb8';
}

export function flatShape(width: number, height: number, encoding: Encoding): Shape {
  return { dimension: '2d', width, height, depth: 1, layers: 1, encoding, levelCount: 0 };
}

export function sidesAt(shape: Shape, level: number): number[] {
  return [shape.width, shape.height, shape.depth].map((side) => sideAt(side, level));
}

function texelCount(shape: Shape, level: number): number {
  return sidesAt(shape, level).reduce((count, side) => count * side, shape.layers);
}

/** Each decoder calls this on the header, before it inflates or allocates anything. */
export function checkShape(shape: Shape): Shape {
  const { width, height, depth, layers, levelCount } = shape;
  const size = `${width}×${height}${depth === 1 ? '' : `×${depth}`} texels${layers === 1 ? '' : ` in ${layers} layers`}`;
  if (Math.min(width, height, depth, layers) < 1) throw new Error(`it has ${size}`);
  if (
    width > MAX_IMAGE_BYTES / 4 ||
    Math.max(shape.dimension === '1d' ? 1 : width, height, depth, layers) > MAX_IMAGE_SIDE
  ) {
    throw new InputError(`the image has ${size}, and the limit is ${MAX_IMAGE_SIDE} a side`);
  }
  const allLevels = 32 - Math.clz32(Math.max(width, height, depth));
  if (levelCount > allLevels) throw new Error(`${size} cannot have ${levelCount} mip levels`);
  if (shape.dimension === 'cube' && width !== height) throw new Error('the faces of its cube are not square');

  let bytes = 0;
  for (let level = 0; level < (levelCount || allLevels); level++) {
    bytes += texelCount(shape, level) * (isEightBit(shape.encoding) ? 4 : 16);
  }
  if (bytes > MAX_IMAGE_BYTES) {
    throw new InputError(
      `the image has ${size}, which take ${Math.ceil(bytes / 2 ** 20)} MB decoded, and the limit is ${MAX_IMAGE_BYTES / 2 ** 20} MB`,
    );
  }
  return shape;
}

export function allocateLevel(shape: Shape, level: number): Texels {
  return allocateTexels(shape.encoding, texelCount(shape, level));
}
