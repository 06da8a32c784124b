import { decodeFloat } from '../../../semantics/values/floats';
import { Domain } from '../../../semantics/values/values';
import { numberBits } from '../../resources/generate';
import { InputSource } from '../../resources/source';
import type { DataType } from '../../shader/types';
import { StorageImage } from '../../textures/storage-image';
import type { Texture } from '../../textures/texture';
import { OutputRegion, type Fill, type View } from './regions';
import type { Output } from './results';
import { isPlain } from './values';

/** Where a texel lies in a storage image that the input binds. The interpreter never writes to that image. */
export interface BoundTexel {
  readonly place: string;
  readonly image: StorageImage;
  readonly offset: number;
}

/** The bits of a number that an image gave. */
export function componentBits(value: number, { domain, name = 'u32' }: DataType): bigint {
  return numberBits(domain === Domain.Float ? value : name.startsWith('i') ? value | 0 : value >>> 0, name);
}

/** The number that an image takes for some bits. */
export function componentValue(bits: bigint, { domain, name, width }: DataType): number {
  if (domain === Domain.Float) return decodeFloat(bits, width);
  return Number(name?.startsWith('i') ? BigInt.asIntN(width, bits) : bits);
}

/** The four components of a storage image's texel. They start as the bound image has them, or else as the input does. */
export class TexelRegion extends OutputRegion {
  readonly bound: BoundTexel | undefined;

  constructor(view: View, space: number, at: string, source: BoundTexel | InputSource) {
    const placeAt = (component: number): string => `${at}[${component}]`;
    const fill: Fill = (component, type) =>
      source instanceof InputSource
        ? source.scalar(placeAt(component), type.name ?? 'u32', () => this.nameAt(component))
        : componentBits(source.image.initial(source.offset, component), type);
    super(view, space, placeAt, undefined, fill);
    this.bound = source instanceof InputSource ? undefined : source;
  }

  get component(): DataType {
    return this.view.layout.parts[0].type;
  }

  override outputs(): Output[] {
    const { bound, component } = this;
    if (!bound) return super.outputs();
    return super.outputs().map((output) => ({
      ...output,
      initial: componentBits(bound.image.initial(bound.offset, output.cell!.offset), component),
    }));
  }
}

/** A copy of a bound image, with what some texels hold. An undefined component is 0. */
export function writtenImage(place: string, regions: Iterable<TexelRegion>): Texture | undefined {
  let copy: StorageImage | undefined;
  for (const region of regions) {
    const { bound, component } = region;
    if (bound?.place !== place) continue;
    copy ??= new StorageImage(bound.image.view.texture, bound.image.view.type);
    for (const { cell, value } of region.outputs())
      copy.texels[bound.offset + cell!.offset] = isPlain(value) ? componentValue(value as bigint, component) : 0;
  }
  return copy?.texture;
}
