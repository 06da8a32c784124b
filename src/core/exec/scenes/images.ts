// Fits a scene's images to the types that a module declares.
import { InputError } from '../../base/errors';
import { Op } from '../../spirv/generated/enums';
import { counted } from '../../verifier/utils/describe';
import { imageTypeOf, type ImageType } from '../textures/image-type';
import { allocateTexels, CUBE_FACES, type Encoding, type Texture } from '../textures/texture';
import { labelOf, type Target } from './targets';

const NUMBERS = { float: 'floats', int: 'signed integers', uint: 'unsigned integers' };

/** Undefined for a sampler, and for a handle of any other kind. */
export function imageTypeAt({ declaration: { ir }, layout: { type } }: Target): ImageType | undefined {
  return type.op === Op.TypeImage || type.op === Op.TypeSampledImage ? imageTypeOf(ir, type.id) : undefined;
}

export function describeImageType({ dimension, isArrayed }: ImageType): string {
  return `${dimension === 'cube' ? dimension : dimension.toUpperCase()} image${isArrayed ? ' array' : ''}`;
}

export function describeTexture({ dimension, width, height, depth, layers }: Texture): string {
  const size = dimension === '3d' ? `${width}×${height}×${depth}` : `${width}×${height}`;
  if (dimension === 'cube') return `${size}, ${counted(layers / CUBE_FACES, 'cube')}`;
  return layers > 1 ? `${size}, ${layers} layers` : size;
}

function numbersOf(encoding: Encoding): ImageType['numbers'] {
  return encoding === 'int' || encoding === 'uint' ? encoding : 'float';
}

/** As Vulkan's views allow: six square layers are a cube and the reverse, and one row is a 1D image. */
function hasShape({ dimension, isArrayed }: ImageType, { width, height, depth, layers }: Texture): boolean {
  if (dimension === '3d') return layers === 1;
  if (depth > 1 || (dimension === '1d' && height > 1)) return false;
  if (dimension !== 'cube') return isArrayed || layers === 1;
  return width === height && (isArrayed ? layers % CUBE_FACES === 0 : layers === CUBE_FACES);
}

export function fitTexture(target: Target, type: ImageType, texture: Texture, file: string): Texture {
  const name = labelOf(target);
  const isFlat = type.dimension === '3d' && texture.dimension !== '3d';
  if (isFlat || !hasShape(type, texture)) {
    const held = `${texture.dimension.replace('d', 'D')} image of ${describeTexture(texture)}`;
    throw new InputError(`${name} is a ${describeImageType(type)}, but ${file} is a ${held}`);
  }
  const numbers = numbersOf(texture.encoding);
  if (numbers !== type.numbers)
    throw new InputError(`${name} reads ${NUMBERS[type.numbers]}, but ${file} holds ${NUMBERS[numbers]}`);
  return { ...texture, dimension: type.dimension };
}

/** An image of zeros. */
export function blankTexture(target: Target, type: ImageType, size: readonly number[]): Texture {
  const { dimension, numbers: encoding } = type;
  const [width, height = 1, count = dimension === 'cube' ? CUBE_FACES : 1] = size;
  const [depth, layers] = dimension === '3d' ? [count, 1] : [1, count];
  const levels = [allocateTexels(encoding, width * height * count)];
  const shape = dimension === '3d' ? dimension : '2d';
  return fitTexture(target, type, { dimension: shape, width, height, depth, layers, encoding, levels }, 'its size');
}
