import { Shape } from '../../../../semantics/values/values';
import { ImageOperands, Kind, Op } from '../../../../spirv/generated/enums';
import { enumerantName } from '../../../../spirv/grammar';
import type { DataType } from '../../../shader/types';
import { Atomicity, Reach, reachAt, type Manner } from '../../state/manner';
import type { Site } from '../../state/site';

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
export const SCOPE = 0;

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

export function shapeOf({ ir }: Site, type: DataType): ImageShape {
  const image = ir.def(type.op === Op.TypeSampledImage ? ir.arg(ir.def(type.id), 0) : type.id);
  const [dim, isArrayed]: [number, boolean] = [ir.literal(image, 1), ir.literal(image, 3) === 1];
  // A format's name has a letter for each component, as in Rg16f and R11fG11fB10f. Unknown has none.
  const components = enumerantName(Kind.ImageFormat, ir.literal(image, 6)).match(/[rgba]/gi)?.length ?? 4;
  return { coordinates: (DIMENSIONS.at(dim) ?? 2) + Number(isArrayed), isCube: dim === CUBE, isArrayed, components };
}

/** The mask of the image operands, and the position of each by role. */
export function imageOperandsOf(site: Site): { mask: number; positions: Map<number, number> } {
  const positions = new Map<number, number>();
  let position = site.operands().filter((at, i) => at === i).length;
  const mask = position < site.count ? site.literal(position) : 0;
  for (const [bit, ...roles] of OPERAND_ROLES)
    if (mask & bit) for (const role of roles) positions.set(role, ++position);
  return { mask, positions };
}

export function mannerOf(site: Site): Manner {
  const { mask, positions } = imageOperandsOf(site);
  const unscoped = mask & ImageOperands.NonPrivateTexel ? Reach.Invocation : Reach.None;
  const reach = positions.has(SCOPE) ? reachAt(site, positions.get(SCOPE)!) : unscoped;
  return { atomicity: Atomicity.None, reach, isVolatile: (mask & ImageOperands.VolatileTexel) !== 0 };
}

/** A sparse result is a residency code, then the texel. */
export function texelTypeOf({ type }: Site): DataType {
  return type.shape === Shape.Struct ? type.parts[1] : type;
}
