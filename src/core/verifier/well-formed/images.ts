import type { Inst } from '../../ir/handles';
import { imageOf, imageOperandsIndex, TEXEL_ACCESSES } from '../../ir/image-types';
import { ImageOperands, Kind, Op } from '../../spirv/generated/enums';
import { enumerantName, opName } from '../../spirv/grammar';
import { counted } from '../utils/describe';
import {
  ANY,
  componentCountOf,
  declaredBy,
  either,
  expectConstant,
  expectOperand,
  FLOAT,
  FLOATS,
  INT,
  INTS,
  involvesUnmodelledType,
  POINTER,
  signature,
  VECTOR,
  withCount,
  type Expectation,
} from '../utils/expectations';
import type { RuleTable } from '../utils/rules';
import type { Fault, Verification } from '../utils/verification';

const IMAGE = declaredBy(Op.TypeImage, 'an image');
const SAMPLER = declaredBy(Op.TypeSampler, 'a sampler');
const SAMPLED_IMAGE = declaredBy(Op.TypeSampledImage, 'a sampled image');
const TEXEL = withCount(VECTOR, 4);
const NUMBERS = either(FLOATS, INTS);

/** Drivers cannot keep the pair that OpSampledImage makes, so it must be used at once. */
function checkSampledImageUses(check: Verification, inst: Inst): void {
  const { ir } = check;
  const id = ir.id(inst);
  for (const user of ir.users(id)) {
    if (ir.op(user) === Op.Phi || ir.op(user) === Op.Select) {
      check.report(user, `the OpSampledImage %${id} cannot be an operand of ${opName(ir.op(user))}`);
    } else if (ir.blockOf(user) && ir.blockOf(user) !== ir.blockOf(inst)) {
      check.report(user, `the OpSampledImage %${id} must be in the block that uses it, %${ir.blockOf(user)}`);
    }
  }
}

/** In the order of their bits, which is that of their operands. */
const IMAGE_OPERANDS: readonly (readonly [bit: ImageOperands, ...types: Expectation[]])[] = [
  [ImageOperands.Bias, FLOAT],
  [ImageOperands.Lod, either(FLOAT, INT)],
  [ImageOperands.Grad, FLOATS, FLOATS],
  [ImageOperands.ConstOffset, INTS],
  [ImageOperands.Offset, INTS],
  [ImageOperands.ConstOffsets, ANY],
  [ImageOperands.Sample, INT],
  [ImageOperands.MinLod, FLOAT],
];

function checkImageOperands(check: Verification, inst: Inst): void {
  const { ir } = check;
  const maskIndex = imageOperandsIndex(ir.op(inst));
  if (maskIndex >= ir.argCount(inst)) return;
  let index = maskIndex + 1;
  for (const [bit, ...types] of IMAGE_OPERANDS) {
    if (!(ir.literal(inst, maskIndex) & bit)) continue;
    if (bit === ImageOperands.ConstOffset || bit === ImageOperands.ConstOffsets)
      expectConstant(check, inst, index, enumerantName(Kind.ImageOperands, bit));
    for (const type of types) expectOperand(check, inst, index++, type);
  }
}

function checkCoordinate(check: Verification, inst: Inst): Fault {
  const { ir } = check;
  const image = imageOf(ir, inst);
  if (!image) return;
  const op = ir.op(inst);
  const isTexelAddress = op === Op.ImageRead || op === Op.ImageSparseRead || op === Op.ImageWrite;
  const layer = image.isArrayed && op !== Op.ImageQueryLod ? 1 : 0;
  // The third coordinate of a cube's texel is its face and its layer in one.
  const needed = isTexelAddress && image.dim === 'Cube' ? 3 : image.axes + layer + Number(opName(op).includes('Proj'));
  const given = componentCountOf(ir, ir.typeOf(ir.arg(inst, 1)));
  if (given >= needed || involvesUnmodelledType(ir, inst)) return;
  return `the coordinate %${ir.arg(inst, 1)} has ${counted(given, 'component')}, but needs ${needed}`;
}

export const IMAGE_RULES: RuleTable = [
  [[Op.SampledImage], signature(SAMPLED_IMAGE, [IMAGE, SAMPLER])],
  [[Op.SampledImage], checkSampledImageUses],
  [[Op.Image], signature(IMAGE, [SAMPLED_IMAGE])],
  [
    [Op.ImageSampleImplicitLod, Op.ImageSampleProjImplicitLod, Op.ImageSampleProjExplicitLod],
    signature(TEXEL, [SAMPLED_IMAGE, FLOATS]),
  ],
  [[Op.ImageSampleExplicitLod], signature(TEXEL, [SAMPLED_IMAGE, NUMBERS])],
  [
    [
      Op.ImageSampleDrefImplicitLod,
      Op.ImageSampleDrefExplicitLod,
      Op.ImageSampleProjDrefImplicitLod,
      Op.ImageSampleProjDrefExplicitLod,
    ],
    signature(either(FLOAT, INT), [SAMPLED_IMAGE, FLOATS, FLOAT]),
  ],
  [[Op.ImageGather], signature(TEXEL, [SAMPLED_IMAGE, FLOATS, INT])],
  [[Op.ImageDrefGather], signature(TEXEL, [SAMPLED_IMAGE, FLOATS, FLOAT])],
  [[Op.ImageFetch], signature(TEXEL, [IMAGE, INTS])],
  [[Op.ImageRead], signature(NUMBERS, [IMAGE, NUMBERS])],
  [[Op.ImageWrite], signature(ANY, [IMAGE, ANY, NUMBERS])],
  [[Op.ImageQuerySizeLod, Op.ImageQuerySize, Op.ImageQueryLevels, Op.ImageQuerySamples], signature(INTS, [IMAGE, INT])],
  [[Op.ImageQueryLod], signature(FLOATS, [SAMPLED_IMAGE, NUMBERS])],
  [[Op.ImageTexelPointer], signature(POINTER, [POINTER, INTS, INT])],
  [TEXEL_ACCESSES, checkImageOperands],
  [[...TEXEL_ACCESSES, Op.ImageQueryLod], checkCoordinate],
];
