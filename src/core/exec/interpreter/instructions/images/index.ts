// An image that the input binds is read as Vulkan specifies. For any other, the seed stands in.
import { Op } from '../../../../spirv/generated/enums';
import { range } from '../../../../spirv/opcodes';
import type { CompileTable } from '../../state/site';
import { isResident } from './bound';
import { queryLevels, querySamples, querySize } from './queries';
import { combine, imageOf, sample } from './sampling';
import { read, texelPointer, write } from './storage';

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
  [Op.ImageQuerySize, querySize],
  [Op.ImageQuerySizeLod, querySize],
  [Op.ImageQueryLevels, queryLevels],
  [Op.ImageQuerySamples, querySamples],
];
