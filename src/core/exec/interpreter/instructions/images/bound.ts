// What the input binds at the place of a handle.
import { Shape } from '../../../../semantics/values/values';
import type { DataType } from '../../../shader/types';
import { imageTypeOf, type ImageType } from '../../../textures/image-type';
import { TEXEL } from '../../../textures/image-view';
import { DEFAULT_SAMPLER, type Sampler } from '../../../textures/sampler';
import type { Texture } from '../../../textures/texture';
import type { Invocation } from '../../state/invocation';
import { Question } from '../../state/outside';
import { filled } from '../../state/program';
import type { Execute, Site } from '../../state/site';
import { componentBits } from '../../state/texels';
import { build, Cause, Handle, type Datum } from '../../state/values';

/** The residency code of every texel of a bound image. No generated code is this large. */
const RESIDENT = 0x100n;

function textureOf(handle: Datum, { machine }: Invocation): Texture | undefined {
  if (!(handle instanceof Handle)) return undefined;
  return machine.inputs.input.resources?.textures.get((handle.image ?? handle).place);
}

export function isBound(handle: Datum, at: Invocation): boolean {
  return textureOf(handle, at) !== undefined;
}

/** Gives a view of a handle's texture, which is made once for each texture and sampler. Undefined if none is bound. */
export function viewFinder<View>(
  { ir }: Site,
  image: DataType,
  make: (texture: Texture, type: ImageType, sampler: Sampler) => View,
): (handle: Datum, at: Invocation) => View | undefined {
  let views: WeakMap<Texture, WeakMap<Sampler, View>> | undefined;
  return (handle, at) => {
    const texture = textureOf(handle, at);
    if (!texture) return undefined;
    const { place } = ((handle as Handle).sampler ?? handle) as Handle;
    const sampler = at.machine.inputs.input.resources!.samplers.get(place) ?? DEFAULT_SAMPLER;
    let ofTexture = (views ??= new WeakMap()).get(texture);
    if (!ofTexture) views.set(texture, (ofTexture = new WeakMap<Sampler, View>()));
    if (!ofTexture.has(sampler)) ofTexture.set(sampler, make(texture, imageTypeOf(ir, image.id), sampler));
    return ofTexture.get(sampler);
  };
}

/** The result of the last operation on a view. */
export function lastTexel(type: DataType): Datum {
  return build(type, (component, i) => componentBits(TEXEL[i], component));
}

export function outOfRange(type: DataType, at: Invocation): Datum {
  at.report('out-of-range-read', () => 'it reads out of range');
  return filled(type, () => at.undefinedBy(Cause.OutOfRange));
}

/** A sparse result is a residency code, then the texel. */
export function withResidency(site: Site, texel: Datum, at: Invocation, question: () => Question): Datum {
  const { type } = site;
  if (type.shape !== Shape.Struct) return texel;
  return [isBound(at.registers[site.slot(0)], at) ? RESIDENT : question().answer(type.parts[0]), texel];
}

export function isResident(site: Site): Execute {
  return (at) => {
    const code = at.registers[site.slot(0)];
    return code === RESIDENT || new Question('resident', at).add(1, site.typeAt(0), code).answer(site.type);
  };
}
