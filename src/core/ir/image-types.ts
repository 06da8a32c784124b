import { ImageOperands, Kind, Op } from '../spirv/generated/enums';
import { enumerantName, INSTRUCTIONS, opName } from '../spirv/grammar';
import { range } from '../spirv/opcodes';
import type { Id, Inst } from './handles';
import type { Module } from './module';

/** The operands of an OpTypeImage. */
export interface ImageType {
  readonly component: Id;
  readonly dim: string;
  /** The coordinates of a point in one layer; 0 for a Dim that is newer than these rules. */
  readonly axes: number;
  readonly isDepth: boolean;
  readonly isArrayed: boolean;
  readonly isMultisampled: boolean;
  /** 1 for use with a sampler, 2 for use without, 0 if that is left open. */
  readonly sampled: number;
  readonly hasFormat: boolean;
}

/** By Dim. */
const AXES: readonly (number | undefined)[] = [1, 2, 3, 3, 2, 1, 2];

/** Also looks into a sampled image. */
export function imageTypeOf(ir: Module, type: Id): ImageType | undefined {
  const def = ir.def(ir.opOf(type) === Op.TypeSampledImage ? ir.arg(ir.def(type), 0) : type);
  if (ir.op(def) !== Op.TypeImage) return undefined;
  return {
    component: ir.arg(def, 0),
    dim: enumerantName(Kind.Dim, ir.literal(def, 1)),
    axes: AXES[ir.literal(def, 1)] ?? 0,
    isDepth: ir.literal(def, 2) === 1,
    isArrayed: ir.literal(def, 3) === 1,
    isMultisampled: ir.literal(def, 4) === 1,
    sampled: ir.literal(def, 5),
    hasFormat: ir.literal(def, 6) !== 0,
  };
}

export function isStorageImage({ sampled, dim }: ImageType): boolean {
  return sampled === 2 && dim !== 'SubpassData';
}

/** The instructions that take an image, a coordinate and image operands. */
export const TEXEL_ACCESSES: readonly Op[] = [
  ...range(Op.ImageSampleImplicitLod, Op.ImageWrite),
  ...range(Op.ImageSparseSampleImplicitLod, Op.ImageSparseDrefGather),
  Op.ImageSparseRead,
];

const IMPLICIT_LODS = new Set([Op.ImageQueryLod, ...TEXEL_ACCESSES.filter((op) => opName(op).endsWith('ImplicitLod'))]);

/** Whether it finds its level of detail from the coordinates of its quad. */
export function takesImplicitLod(op: Op): boolean {
  return IMPLICIT_LODS.has(op);
}

/** The image that is an instruction's first operand, if these rules know its Dim. */
export function imageOf(ir: Module, inst: Inst): ImageType | undefined {
  const image = imageTypeOf(ir, ir.typeOf(ir.arg(inst, 0)));
  return image?.axes ? image : undefined;
}

const GATHERS: readonly Op[] = [Op.ImageGather, Op.ImageDrefGather, Op.ImageSparseGather, Op.ImageSparseDrefGather];

/** Whether it has the operand Offset outside a gather, where Vulkan wants ConstOffset unless maintenance8 is on. */
export function hasComputedOffset(ir: Module, inst: Inst): boolean {
  const op = ir.op(inst);
  if (!TEXEL_ACCESSES.includes(op) || GATHERS.includes(op)) return false;
  const at = imageOperandsIndex(op);
  return at < ir.argCount(inst) && (ir.literal(inst, at) & ImageOperands.Offset) !== 0;
}

export function imageOperandsIndex(op: Op): number {
  return INSTRUCTIONS.get(op)!.operands.findIndex(({ kind }) => kind === Kind.ImageOperands);
}
