import type { Inst } from '../../ir/handles';
import { imageTypeOf, type ImageType } from '../../ir/image-types';
import type { Module } from '../../ir/module';
import { Kind, Op } from '../../spirv/generated/enums';
import { INSTRUCTIONS } from '../../spirv/grammar';
import { range } from '../../spirv/opcodes';

/** The instructions that take an image, a coordinate and image operands. */
export const TEXEL_ACCESSES: readonly Op[] = [
  ...range(Op.ImageSampleImplicitLod, Op.ImageWrite),
  ...range(Op.ImageSparseSampleImplicitLod, Op.ImageSparseDrefGather),
  Op.ImageSparseRead,
];

/** The image that is an instruction's first operand, if these rules know its Dim. */
export function imageOf(ir: Module, inst: Inst): ImageType | undefined {
  const image = imageTypeOf(ir, ir.typeOf(ir.arg(inst, 0)));
  return image?.axes ? image : undefined;
}

export function imageOperandsIndex(op: Op): number {
  return INSTRUCTIONS.get(op)!.operands.findIndex(({ kind }) => kind === Kind.ImageOperands);
}
