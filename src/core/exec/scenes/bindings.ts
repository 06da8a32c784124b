// Puts what a scene binds to a name at its place.
import { InputError } from '../../base/errors';
import { Shape } from '../../semantics/values/values';
import { Op } from '../../spirv/generated/enums';
import type { Resources } from '../resources/resources';
import type { Sampler } from '../textures/sampler';
import type { Texture } from '../textures/texture';
import { blankTexture, describeImageType, fitTexture, imageTypeAt } from './images';
import type { LoadedBinding } from './scene';
import { labelOf, partAt, placeOf, type Target } from './targets';

/** The one descriptor that a name stands for. A block's only member stands for the block. */
function descriptorOf(target: Target): Target {
  const { declaration, layout, buffer } = target;
  const name = labelOf(target);
  if (buffer !== undefined) {
    const block = declaration.block ?? declaration.layout;
    if (layout === block || (block.parts.length === 1 && layout === block.parts[0] && target.offset === 0))
      return target;
    const whole = declaration.name || declaration.blockName || declaration.address;
    throw new InputError(`${name} is only a part of a buffer: set its value, or bind a file to ${whole}`);
  }
  if (declaration.kind !== 'handle' && declaration.kind !== 'buffer')
    throw new InputError(`${name} takes no file: set its value`);
  if (layout.type.shape !== Shape.Array) return target;
  if (layout.type.count === 1) return descriptorOf(partAt(target, 0));
  throw new InputError(`${name} is an array: name an element, such as ${partAt(target, 0).path}`);
}

export function takesSampler({ layout: { type } }: Target): boolean {
  return type.op === Op.TypeSampler || type.op === Op.TypeSampledImage;
}

export class BoundResources implements Resources {
  readonly buffers = new Map<string, Uint8Array>();
  readonly textures = new Map<string, Texture>();
  readonly samplers = new Map<string, Sampler>();

  /** The targets share one place, which is returned. Without any, the binding is taken on trust. */
  add(place: string, targets: readonly Target[], binding: LoadedBinding): string {
    const { file = 'its size', bytes, texture, size, sampler } = binding;
    const descriptors = targets.map(descriptorOf);
    const first = descriptors.at(0);
    const at = first ? placeOf(first) : place;
    const image = descriptors.find(imageTypeAt);
    const type = image && imageTypeAt(image);
    if (first) {
      const isBuffer = descriptors.some(({ buffer }) => buffer !== undefined);
      const kind = type ? describeImageType(type) : isBuffer ? 'buffer' : takesSampler(first) ? 'sampler' : 'handle';
      const refuse = (why: string): InputError => new InputError(`${labelOf(first)} is a ${kind}, ${why}`);
      if (bytes && type) throw refuse(`but ${file} is no .png, .jpg, .exr, .ktx2 or .dds`);
      if (isBuffer && (texture ?? size)) throw refuse('which takes a file of raw bytes, not an image');
      if (!isBuffer && !type && (bytes ?? texture ?? size)) throw refuse('which takes no file');
      if (sampler && !descriptors.some(takesSampler)) throw refuse('which has no sampler of its own');
    }
    const fitted = type && (size ? blankTexture(image, type, size) : texture && fitTexture(image, type, texture, file));
    if (bytes) this.buffers.set(at, bytes);
    if (fitted ?? texture) this.textures.set(at, (fitted ?? texture)!);
    if (sampler) this.samplers.set(at, sampler);
    return at;
  }
}
