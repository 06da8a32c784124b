import { Domain } from '../../../../semantics/values/values';
import { BuiltIn, ImageOperands } from '../../../../spirv/generated/enums';
import { numberBits } from '../../../resources/generate';
import { componentOf, type DataType } from '../../../shader/types';
import { heldIn } from '../../../textures/formats';
import { OUTSIDE, TEXEL } from '../../../textures/image-view';
import { StorageImage } from '../../../textures/storage-image';
import { load, store } from '../../state/access';
import { stageInput } from '../../state/built-ins';
import type { Invocation } from '../../state/invocation';
import { Question } from '../../state/outside';
import type { Execute, Site } from '../../state/site';
import { componentValue, TexelRegion } from '../../state/texels';
import {
  bitsOf,
  build,
  Cause,
  Estimate,
  firstUndefined,
  floatOf,
  isNumeric,
  leavesOf,
  Pointer,
  Undefined,
} from '../../state/values';
import type { Datum, Handle, Scalar } from '../../state/values';
import { isBound, viewFinder, withResidency } from './bound';
import { spanAround, withDrift } from './drift';
import { imageOperandsOf, mannerOf, shapeOf, texelTypeOf } from './operands';

/** The fragment's column or row. */
export function pixelOf(at: Invocation, axis: number): number {
  const place = { at: `FragCoord[${axis}]`, builtIn: BuiltIn.FragCoord, index: axis, isFlat: false };
  return Math.floor(
    floatOf(
      stageInput(place, 'f32', () => '', at),
      32,
    ),
  );
}

/** Finds the texel of a storage image or an input attachment. */
function texelFinder(
  site: Site,
  image: DataType,
  component: DataType,
  sample: number | undefined,
): (handle: Datum, at: Invocation) => Pointer | Undefined {
  const { coordinates, isCube, isArrayed } = shapeOf(site, image);
  // The faces of a cube array count on from layer to layer.
  const count = coordinates - Number(isCube && isArrayed);
  const [slot, { width }] = [site.slot(1), site.typeAt(1)];
  const findBound = viewFinder(site, image, (texture, type) => new StorageImage(texture, type));
  return (handle, at) => {
    const numbers = leavesOf(at.registers[slot])
      .slice(0, count)
      .map((leaf) => at.settle(leaf));
    const index = sample === undefined ? 0n : at.settle(at.registers[site.slot(sample)]);
    const missing = firstUndefined([handle, numbers, index]);
    if (missing) return missing;
    const bound = findBound(handle, at);
    // A bound image has one sample.
    const place = [...numbers, ...(index === 0n || bound ? [] : [index])].map((bits) =>
      BigInt.asIntN(width, bits as bigint),
    );
    if (!bound) return at.machine.memory.texel(handle as Handle, place, component);
    const own = place.map((number, axis) => number + BigInt(bound.view.type.isAttachment ? pixelOf(at, axis) : 0));
    const [x, y = 0, z = 0] = own.map((number) => Number(BigInt.asIntN(32, number)));
    const offset = bound.view.offsetOf(x, y, z, 0);
    if (offset === OUTSIDE) return new Undefined(Cause.OutOfRange, at.inst);
    const texel = { place: (handle as Handle).place, image: bound, offset };
    return at.machine.memory.texel(handle as Handle, own, component, texel);
  };
}

function componentPointer(texel: Pointer | Undefined, index: number): Pointer | Undefined {
  return texel instanceof Pointer ? new Pointer(texel.region, index, texel.layout.parts[0]) : texel;
}

export function levelOrSample(site: Site): number | undefined {
  const { positions } = imageOperandsOf(site);
  return positions.get(ImageOperands.Sample) ?? positions.get(ImageOperands.Lod);
}

export function read(site: Site): Execute {
  const [image, type] = [site.slot(0), texelTypeOf(site)];
  const find = texelFinder(site, site.typeAt(0), componentOf(type), levelOrSample(site));
  const [{ components }, manner] = [shapeOf(site, site.typeAt(0)), mannerOf(site)];
  return (at) => {
    const texel = find(at.registers[image], at);
    // A component that the format lacks is 0, and a missing alpha 1.
    const value = build(type, (component, i) =>
      i < components
        ? (load(componentPointer(texel, i), component, at, manner) as bigint)
        : numberBits(Number(i === 3), component.name!),
    );
    return withResidency(site, value, at, () =>
      new Question('residency', at).add(1, site.typeAt(1), at.registers[site.slot(1)]),
    );
  };
}

/** What a bound image's format makes of a component. */
function converted(
  { format, keepsBits }: StorageImage,
  index: number,
  leaf: Scalar,
  type: DataType,
  at: Invocation,
): Datum {
  if (keepsBits || !isNumeric(leaf)) return leaf;
  const error = leaf instanceof Estimate ? leaf.error : 0;
  const span = spanAround(componentValue(bitsOf(leaf) as bigint, type), error);
  const convert = ([value]: readonly number[]): void => void (TEXEL[0] = heldIn(format, index, value));
  const drift = { isNarrow: () => type.domain === Domain.Float && error < Infinity, slides: false };
  return withDrift(type, [span], convert, drift, at);
}

export function write(site: Site): Execute {
  const [image, value, component] = [site.slot(0), site.slot(2), componentOf(site.typeAt(2))];
  const find = texelFinder(site, site.typeAt(0), component, levelOrSample(site));
  const [{ components }, manner] = [shapeOf(site, site.typeAt(0)), mannerOf(site)];
  return (at) => {
    const handle = at.registers[image];
    const texel = find(handle, at);
    // Vulkan defines a write beyond an image's bounds: it has no effect.
    if (texel instanceof Undefined && texel.inst === at.inst && isBound(handle, at)) return;
    const bound = texel instanceof Pointer && texel.region instanceof TexelRegion ? texel.region.bound : undefined;
    const leaves = leavesOf(at.registers[value]).slice(0, components);
    leaves.forEach((leaf, i) => {
      const held = bound ? converted(bound.image, i, leaf, component, at) : leaf;
      store(componentPointer(texel, i), component, held, at, manner);
    });
  };
}

export function texelPointer(site: Site): Execute {
  const [pointer, image] = [site.slot(0), site.pointeeAt(0)];
  const find = texelFinder(site, image, site.program.pointeeOf(site.type), 2);
  return (at) => componentPointer(find(load(at.registers[pointer], image, at), at), 0);
}
