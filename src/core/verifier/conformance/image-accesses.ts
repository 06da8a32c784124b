import { integerValue } from '../../ir/constants';
import type { Id, Inst } from '../../ir/handles';
import { imageOf, imageTypeOf, TEXEL_ACCESSES, type ImageType } from '../../ir/image-types';
import type { Module } from '../../ir/module';
import { bitWidthOf, elementTypeOf, pointeeOf, scalarTypeOf } from '../../ir/types';
import { Capability, Kind, Op } from '../../spirv/generated/enums';
import { enumerantName, opName } from '../../spirv/grammar';
import { range } from '../../spirv/opcodes';
import { counted, describeType } from '../utils/describe';
import {
  ANY,
  componentCountOf,
  expectOperand,
  FLOATS,
  INT,
  INTS,
  involvesUnmodelledType,
  signature,
  withCount,
} from '../utils/expectations';
import { isConstant, type Rule, type RuleTable } from '../utils/rules';
import type { Verification } from '../utils/verification';

export const MIPMAPPED: readonly string[] = ['1D', '2D', '3D', 'Cube'];
export const GATHERS = [Op.ImageGather, Op.ImageDrefGather, Op.ImageSparseGather, Op.ImageSparseDrefGather];
export const FETCHES = [Op.ImageFetch, Op.ImageSparseFetch];
export const READS = [Op.ImageRead, Op.ImageSparseRead];
const SAMPLES: readonly Op[] = [
  ...range(Op.ImageSampleImplicitLod, Op.ImageSampleProjDrefExplicitLod),
  ...range(Op.ImageSparseSampleImplicitLod, Op.ImageSparseSampleDrefExplicitLod),
];

export type ImageFault = (image: ImageType, check: Verification, inst: Inst) => string | false | undefined;

/** A rule from a fault that follows the opcode's name. */
export function imageRule(faultOf: ImageFault): Rule {
  return (check, inst) => {
    const image = imageOf(check.ir, inst);
    const fault = image && faultOf(image, check, inst);
    return fault && !involvesUnmodelledType(check.ir, inst) && `${opName(check.ir.op(inst))} ${fault}`;
  };
}

function dimFault({ dim }: ImageType, allowed: readonly string[]): string | false {
  return !allowed.includes(dim) && `cannot take a ${dim} image`;
}

function singleSampleFault({ isMultisampled }: ImageType): string | false {
  return isMultisampled && 'cannot take a multisampled image';
}

export function texelTypeOf(ir: Module, inst: Inst): Id {
  if (ir.op(inst) === Op.ImageWrite) return ir.typeOf(ir.arg(inst, 2));
  return ir.op(inst) > Op.ImageWrite ? elementTypeOf(ir, ir.type(inst), 1) : ir.type(inst);
}

const texelFault: ImageFault = ({ component }, { ir }, inst) => {
  const texel = texelTypeOf(ir, inst);
  if (!texel) return 'must yield a struct of a residency code and a texel';
  const op = ir.op(inst);
  const isWhole =
    FETCHES.includes(op) || GATHERS.includes(op) || (SAMPLES.includes(op) && !opName(op).includes('Dref'));
  if (isWhole && componentCountOf(ir, texel) !== 4) return 'must yield a texel of 4 components';
  return (
    ir.opOf(component) !== Op.TypeVoid &&
    scalarTypeOf(ir, texel) !== component &&
    `has a texel of ${describeType(ir, texel)}, but the image holds ${describeType(ir, component)}`
  );
};

const sampleFault: ImageFault = (image, { ir, isVulkan }, inst) => {
  const name = opName(ir.op(inst));
  if (name.includes('Dref') && bitWidthOf(ir, ir.typeOf(ir.arg(inst, 2))) !== 32) return 'needs a Dref of 32 bits';
  if (name.includes('Dref') && isVulkan && image.dim === '3D') return 'cannot take a 3D image in Vulkan';
  if (!name.includes('Proj')) return singleSampleFault(image);
  return (
    singleSampleFault(image) ||
    dimFault(image, ['1D', '2D', '3D', 'Rect']) ||
    (image.isArrayed && 'cannot take an arrayed image')
  );
};

const gatherFault: ImageFault = (image, { ir, isVulkan }, inst) => {
  const isComputed = !opName(ir.op(inst)).includes('Dref') && !isConstant(ir.opOf(ir.arg(inst, 2)));
  return dimFault(image, ['2D', 'Cube', 'Rect']) || (isVulkan && isComputed && 'needs a constant component in Vulkan');
};

const fetchFault: ImageFault = ({ dim, sampled }) =>
  dim === 'Cube' ? 'cannot take a Cube image' : sampled !== 1 && 'needs an image whose Sampled operand is 1';

const storageFault: ImageFault = ({ dim, sampled, isArrayed, isMultisampled, hasFormat }, check, inst) => {
  const { ir } = check;
  const op = ir.op(inst);
  if (sampled === 1) return 'needs an image whose Sampled operand is 0 or 2';
  if (dim === 'SubpassData' && op !== Op.ImageRead) return 'cannot take a SubpassData image';
  if (check.isVulkan && op !== Op.ImageWrite && componentCountOf(ir, texelTypeOf(ir, inst)) !== 4)
    return 'must yield 4 components in Vulkan';
  if (sampled === 0) return false;
  const needs = [
    ['Image1D', dim === '1D'],
    ['ImageRect', dim === 'Rect'],
    ['ImageBuffer', dim === 'Buffer'],
    ['ImageCubeArray', dim === 'Cube' && isArrayed],
    ['ImageMSArray', isMultisampled && isArrayed],
    [
      op === Op.ImageWrite ? 'StorageImageWriteWithoutFormat' : 'StorageImageReadWithoutFormat',
      check.isVulkan && !hasFormat && dim !== 'SubpassData',
    ],
  ] as const;
  const lacking = needs.find(([name, isNeeded]) => isNeeded && !check.has(Capability[name]));
  return lacking && `needs the capability ${lacking[0]} for this image`;
};

const sizeFault: ImageFault = ({ dim, axes, isArrayed }, { ir }, inst) => {
  const needed = (dim === 'Cube' ? 2 : axes) + Number(isArrayed);
  return componentCountOf(ir, ir.type(inst)) !== needed && `must yield ${counted(needed, 'component')} for this image`;
};

const levelsFault: ImageFault = (image, { isVulkan }) =>
  dimFault(image, MIPMAPPED) || (isVulkan && image.sampled !== 1 && 'needs a sampled image in Vulkan');

const plainSizeFault: ImageFault = (image) => {
  const hasLevels = MIPMAPPED.includes(image.dim) && !image.isMultisampled && image.sampled === 1;
  return dimFault(image, [...MIPMAPPED, 'Rect', 'Buffer']) || (hasLevels && 'cannot take an image that has levels');
};

const samplesFault: ImageFault = (image) =>
  dimFault(image, ['2D']) || (!image.isMultisampled && 'needs a multisampled image');

function declarationFault(check: Verification, inst: Inst): string | false {
  const { ir } = check;
  const { component, dim, sampled, isMultisampled, hasFormat } = imageTypeOf(ir, ir.id(inst))!;
  if (ir.op(inst) === Op.TypeSampledImage) return sampled === 2 && 'a storage image cannot be combined with a sampler';
  if (![Op.TypeVoid, Op.TypeInt, Op.TypeFloat].includes(ir.opOf(component)))
    return `an image holds numbers or void, not ${describeType(ir, component)}`;
  if (ir.literal(inst, 2) > 2 || ir.literal(inst, 3) > 1 || ir.literal(inst, 4) > 1 || sampled > 2)
    return 'Depth and Sampled must be 0, 1 or 2, and Arrayed and MS 0 or 1';
  if (ir.opOf(component) === Op.TypeInt && bitWidthOf(ir, component) === 64 && !check.has(Capability.Int64ImageEXT))
    return 'an image of 64-bit integers needs the capability Int64ImageEXT';
  if (dim === 'SubpassData')
    return (sampled !== 2 || hasFormat) && 'SubpassData needs Sampled 2 and the format Unknown';
  const format = enumerantName(Kind.ImageFormat, ir.literal(inst, 6));
  if (check.isVulkan && format.startsWith('R') && format.endsWith('i') !== (ir.opOf(component) === Op.TypeInt))
    return `the format ${format} does not hold ${describeType(ir, component)}`;
  if (check.isVulkan && sampled === 0) return 'in Vulkan, Sampled must be 1 or 2';
  return (
    isMultisampled &&
    sampled === 2 &&
    dim !== 'TileImageDataEXT' &&
    !check.has(Capability.StorageImageMultisample) &&
    'a multisampled storage image needs the capability StorageImageMultisample'
  );
}

function texelPointerFault({ ir }: Verification, inst: Inst): string | false {
  const image = imageTypeOf(ir, pointeeOf(ir, ir.typeOf(ir.arg(inst, 0))));
  if (!image?.axes) return false;
  const needed = image.dim === 'Cube' ? 3 : image.axes + Number(image.isArrayed);
  if (componentCountOf(ir, ir.typeOf(ir.arg(inst, 1))) !== needed)
    return `the coordinate %${ir.arg(inst, 1)} must have ${counted(needed, 'component')}`;
  return (
    !image.isMultisampled &&
    Boolean(integerValue(ir, ir.arg(inst, 2))) &&
    'the sample must be 0, since the image is not multisampled'
  );
}

/** Which images there are, and which instruction takes which. */
export const IMAGE_ACCESS_RULES: RuleTable = [
  [[Op.TypeImage, Op.TypeSampledImage], declarationFault],
  [TEXEL_ACCESSES, imageRule(texelFault)],
  [[...SAMPLES, ...GATHERS], imageRule(sampleFault)],
  [GATHERS, imageRule(gatherFault)],
  [FETCHES, imageRule(fetchFault)],
  [[...READS, Op.ImageWrite], imageRule(storageFault)],
  [[Op.ImageQuerySize, Op.ImageQuerySizeLod], imageRule(sizeFault)],
  [[Op.ImageQuerySize], imageRule(plainSizeFault)],
  [[Op.ImageQuerySizeLod, Op.ImageQueryLevels], imageRule(levelsFault)],
  [[Op.ImageQuerySizeLod], imageRule(singleSampleFault)],
  [[Op.ImageQueryLod], imageRule((image) => dimFault(image, MIPMAPPED))],
  [[Op.ImageQuerySamples], imageRule(samplesFault)],
  [[Op.ImageQueryLevels, Op.ImageQuerySamples], signature(INT, [])],
  [[Op.ImageQueryLod], signature(withCount(FLOATS, 2), [])],
  [[Op.ImageSparseFetch], signature(ANY, [ANY, INTS])],
  [
    [
      Op.ImageSparseSampleImplicitLod,
      Op.ImageSparseSampleDrefImplicitLod,
      Op.ImageSparseSampleDrefExplicitLod,
      Op.ImageSparseGather,
      Op.ImageSparseDrefGather,
      Op.ImageQueryLod,
    ],
    (check, inst) => {
      if (!check.has(Capability.Kernel)) expectOperand(check, inst, 1, FLOATS);
    },
  ],
  [[Op.ImageTexelPointer], texelPointerFault],
];
