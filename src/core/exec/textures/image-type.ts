import type { Id } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { Kind, Op } from '../../spirv/generated/enums';
import { enumerantName } from '../../spirv/grammar';
import type { Texture } from './texture';

/** How a shader declares an image. */
export interface ImageType {
  /** A texel buffer is 1D, and a rectangle or an attachment 2D. */
  readonly dimension: Texture['dimension'];
  readonly isArrayed: boolean;
  /** An input attachment's coordinates count from the fragment. */
  readonly isAttachment?: boolean;
  readonly numbers: 'float' | 'int' | 'uint';
  /** As SPIR-V names it, such as `Rgba8` or `Unknown`. */
  readonly format: string;
}

/** By the Dim operand. */
const DIMENSIONS: readonly Texture['dimension'][] = ['1d', '2d', '3d', 'cube', '2d', '1d'];

/** Of an OpTypeImage or an OpTypeSampledImage. */
export function imageTypeOf(ir: Module, type: Id): ImageType {
  const declared = ir.def(type);
  const image = ir.op(declared) === Op.TypeSampledImage ? ir.def(ir.arg(declared, 0)) : declared;
  const component = ir.def(ir.arg(image, 0));
  return {
    dimension: DIMENSIONS.at(ir.literal(image, 1)) ?? '2d',
    isArrayed: ir.literal(image, 3) === 1,
    isAttachment: enumerantName(Kind.Dim, ir.literal(image, 1)) === 'SubpassData',
    numbers: ir.op(component) !== Op.TypeInt ? 'float' : ir.literal(component, 1) ? 'int' : 'uint',
    format: enumerantName(Kind.ImageFormat, ir.literal(image, 6)),
  };
}

/** How many coordinates sampling takes before the layer. */
export function axesOf({ dimension }: ImageType): number {
  return dimension === '1d' ? 1 : dimension === '2d' ? 2 : 3;
}
