import { Shape } from '../../../semantics/values/values';
import { ImageOperands, Kind, Op } from '../../../spirv/generated/enums';
import { enumerantName } from '../../../spirv/grammar';
import { range } from '../../../spirv/opcodes';
import { numberBits, oneOf, type Generate } from '../../resources/generate';
import { componentOf, type DataType } from '../../shader/types';
import { load, store } from '../state/access';
import type { Invocation } from '../state/invocation';
import { Atomicity, qualifiersOf, Reach, reachAt, type Manner } from '../state/manner';
import { Question } from '../state/outside';
import { filled } from '../state/program';
import type { Compile, CompileTable, Execute, Site } from '../state/site';
import { build, firstUndefined, Handle, leavesOf, Pointer, Undefined, type Datum } from '../state/values';

interface ImageShape {
  /** How many numbers address a texel, the layer included. */
  readonly coordinates: number;
  readonly isCube: boolean;
  readonly isArrayed: boolean;
  /** How many its format has. */
  readonly components: number;
}

/** By the Dim operand: 1D, 2D, 3D, Cube, Rect, Buffer. Any other has two. */
const DIMENSIONS = [1, 2, 3, 3, 2, 1];
const CUBE = 3;

/** The role of the one image operand that does not bear on the result. */
const SCOPE = 0;

/** The image operands that take ids, in their order. Those that mean the same share a role. */
const OPERAND_ROLES: readonly (readonly [bit: ImageOperands, ...roles: number[]])[] = [
  [ImageOperands.Bias, ImageOperands.Bias],
  [ImageOperands.Lod, ImageOperands.Lod],
  [ImageOperands.Grad, ImageOperands.Grad, ImageOperands.Grad + 1],
  [ImageOperands.ConstOffset, ImageOperands.Offset],
  [ImageOperands.Offset, ImageOperands.Offset],
  [ImageOperands.ConstOffsets, ImageOperands.Offsets],
  [ImageOperands.Sample, ImageOperands.Sample],
  [ImageOperands.MinLod, ImageOperands.MinLod],
  [ImageOperands.MakeTexelAvailable, SCOPE],
  [ImageOperands.MakeTexelVisible, SCOPE],
  [ImageOperands.Offsets, ImageOperands.Offsets],
];

/** The roles of the operands that have fixed positions lie below those of the image operands. */
const roleOfPosition = (position: number): number => -1 - position;

function shapeOf({ ir }: Site, type: DataType): ImageShape {
  const image = ir.def(type.op === Op.TypeSampledImage ? ir.arg(ir.def(type.id), 0) : type.id);
  const [dim, isArrayed]: [number, boolean] = [ir.literal(image, 1), ir.literal(image, 3) === 1];
  // A format's name has a letter for each component, as in Rg16f and R11fG11fB10f. Unknown has none.
  const components = enumerantName(Kind.ImageFormat, ir.literal(image, 6)).match(/[rgba]/gi)?.length ?? 4;
  return { coordinates: (DIMENSIONS.at(dim) ?? 2) + Number(isArrayed), isCube: dim === CUBE, isArrayed, components };
}

/** The mask of the image operands, and the position of each by role. */
function imageOperandsOf(site: Site): { mask: number; positions: Map<number, number> } {
  const positions = new Map<number, number>();
  let position = site.operands().filter((at, i) => at === i).length;
  const mask = position < site.count ? site.literal(position) : 0;
  for (const [bit, ...roles] of OPERAND_ROLES)
    if (mask & bit) for (const role of roles) positions.set(role, ++position);
  return { mask, positions };
}

function mannerOf(site: Site): Manner {
  const { mask, positions } = imageOperandsOf(site);
  const unscoped = mask & ImageOperands.NonPrivateTexel ? Reach.Invocation : Reach.None;
  const reach = positions.has(SCOPE) ? reachAt(site, positions.get(SCOPE)!) : unscoped;
  return { atomicity: Atomicity.None, reach, isVolatile: (mask & ImageOperands.VolatileTexel) !== 0 };
}

/** A sparse result is a residency code, then the texel. */
function texelTypeOf({ type }: Site): DataType {
  return type.shape === Shape.Struct ? type.parts[1] : type;
}

function withResidency({ type }: Site, texel: Datum, question: () => Question): Datum {
  return type.shape === Shape.Struct ? [question().answer(type.parts[0]), texel] : texel;
}

/** Sampling and gathering, and fetching, which differs only in taking whole coordinates. */
function sample(site: Site): Execute {
  const topic = site.name.replace('Sparse', '');
  const { coordinates } = shapeOf(site, site.typeAt(0));
  const used = coordinates + Number(topic.includes('Proj'));
  const fixed = site.operands().filter((position, i) => position === i);
  const optional = [...imageOperandsOf(site).positions].filter(([role]) => role !== SCOPE);
  const operands = [...fixed.map((position) => [roleOfPosition(position), position]), ...optional].map(
    ([role, position]) => ({
      role,
      slot: site.slot(position),
      type: site.typeAt(position),
      count: position === 1 ? used : Infinity,
    }),
  );
  const ask = (about: string, at: Invocation): Question =>
    operands.reduce(
      (question, { role, slot, type, count }) => question.add(role, type, at.registers[slot], count),
      new Question(about, at),
    );
  const watch = topic === 'OpImageFetch' ? fetchWatcher(site) : undefined;
  return (at) => {
    const question = ask(topic, at);
    const texel = question.answer(texelTypeOf(site));
    return withResidency(site, watch?.(texel, question, at) ?? texel, () => ask('residency', at));
  };
}

/** A fetch is an access to shared memory where the module says that its texels may change. */
function fetchWatcher(site: Site): (texel: Datum, question: Question, at: Invocation) => Datum {
  const [slot, type, manner, { ofIds }] = [site.slot(0), texelTypeOf(site), mannerOf(site), qualifiersOf(site.ir)];
  return (texel, { hash }, at) => {
    const [{ conduct, memory }, image] = [at.machine, at.registers[slot]];
    if (!conduct || !(image instanceof Handle) || !(manner.reach || manner.isVolatile || ofIds.has(image.variable)))
      return texel;
    const [region, leaves] = [memory.fetched(image, hash, componentOf(type)), leavesOf(texel)];
    return build(type, (_, i) => {
      conduct.noteAccess(region, i, false, manner, false, at);
      return typeof leaves[i] === 'bigint' ? conduct.disturbed(leaves[i], at) : leaves[i];
    });
  };
}

/** Finds the texel of a storage image. */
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
  return (handle, at) => {
    const numbers = leavesOf(at.registers[slot])
      .slice(0, count)
      .map((leaf) => at.settle(leaf));
    const index = sample === undefined ? 0n : at.settle(at.registers[site.slot(sample)]);
    const missing = firstUndefined([handle, numbers, index]);
    if (missing) return missing;
    const place = [...numbers, ...(index === 0n ? [] : [index])].map((bits) => BigInt.asIntN(width, bits as bigint));
    return at.machine.memory.texel(handle as Handle, place, component);
  };
}

function componentPointer(texel: Pointer | Undefined, index: number): Pointer | Undefined {
  return texel instanceof Pointer ? new Pointer(texel.region, index, texel.layout.parts[0]) : texel;
}

function levelOrSample(site: Site): number | undefined {
  const { positions } = imageOperandsOf(site);
  return positions.get(ImageOperands.Sample) ?? positions.get(ImageOperands.Lod);
}

function read(site: Site): Execute {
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
    return withResidency(site, value, () =>
      new Question('residency', at).add(1, site.typeAt(1), at.registers[site.slot(1)]),
    );
  };
}

function write(site: Site): Execute {
  const [image, value, component] = [site.slot(0), site.slot(2), componentOf(site.typeAt(2))];
  const find = texelFinder(site, site.typeAt(0), component, levelOrSample(site));
  const [{ components }, manner] = [shapeOf(site, site.typeAt(0)), mannerOf(site)];
  return (at) => {
    const texel = find(at.registers[image], at);
    const leaves = leavesOf(at.registers[value]).slice(0, components);
    leaves.forEach((leaf, i) => store(componentPointer(texel, i), component, leaf, at, manner));
  };
}

function texelPointer(site: Site): Execute {
  const [pointer, image] = [site.slot(0), site.pointeeAt(0)];
  const find = texelFinder(site, image, site.program.pointeeOf(site.type), 2);
  return (at) => componentPointer(find(load(at.registers[pointer], image, at), at), 0);
}

/** A property of an image, which the input gives. */
function property(name: string, generate: Generate): Compile {
  return (site) => {
    const { type, op } = site;
    const sides = type.scalars - Number(shapeOf(site, site.typeAt(0)).isArrayed);
    return (at) => {
      const image = at.registers[site.slot(0)];
      const level = op === Op.ImageQuerySizeLod ? at.settle(at.registers[site.slot(1)]) : 0n;
      const missing = firstUndefined([image, level]);
      if (missing) return filled(type, () => missing);
      return build(type, ({ width }, i) => {
        const suffix = type.scalars > 1 ? ` ${name}[${i}]` : ` ${name}`;
        const { place, name: called } = image as Handle;
        const whole = at.machine.inputs.scalar(place + suffix, 'u32', called + suffix, undefined, generate);
        return BigInt.asUintN(width, i < sides && level ? whole >> BigInt(Math.min(Number(level), 32)) || 1n : whole);
      });
    };
  };
}

function combine(site: Site): Execute {
  const [imageSlot, samplerSlot] = [site.slot(0), site.slot(1)];
  return (at) => {
    const [image, sampler] = [at.registers[imageSlot], at.registers[samplerSlot]];
    if (!(image instanceof Handle)) return image;
    const question = new Question('', at).add(1, site.type, image).add(2, site.type, sampler);
    const { place, name } = sampler instanceof Handle ? sampler : image;
    // An image can be taken back out even if the sampler is undefined.
    question.missing = undefined;
    return question.toHandle(`${image.place} with ${place}`, `${image.name} with ${name}`, image);
  };
}

function imageOf(site: Site): Execute {
  const slot = site.slot(0);
  return ({ registers }) => (registers[slot] instanceof Handle ? registers[slot].image : undefined) ?? registers[slot];
}

function isResident(site: Site): Execute {
  return (at) => new Question('resident', at).add(1, site.typeAt(0), at.registers[site.slot(0)]).answer(site.type);
}

const size = property('size', oneOf(2, 3, 4, 8, 16, 40, 64));

export const IMAGES: CompileTable = [
  ...[
    ...range(Op.ImageSampleImplicitLod, Op.ImageDrefGather),
    ...range(Op.ImageSparseSampleImplicitLod, Op.ImageSparseDrefGather),
    Op.ImageQueryLod,
    Op.FragmentFetchAMD,
    Op.FragmentMaskFetchAMD,
  ].map((op) => [op, sample] as const),
  [Op.SampledImage, combine],
  [Op.Image, imageOf],
  [Op.ImageRead, read],
  [Op.ImageSparseRead, read],
  [Op.ImageWrite, write],
  [Op.ImageTexelPointer, texelPointer],
  [Op.ImageSparseTexelsResident, isResident],
  [Op.ImageQuerySize, size],
  [Op.ImageQuerySizeLod, size],
  [Op.ImageQueryLevels, property('levels', oneOf(1, 2, 3, 5))],
  [Op.ImageQuerySamples, property('samples', oneOf(1, 2, 4))],
];
