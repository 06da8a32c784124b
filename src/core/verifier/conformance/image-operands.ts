import type { Id, Inst } from '../../ir/handles';
import { imageOperandsIndex, TEXEL_ACCESSES, type ImageType } from '../../ir/image-types';
import { elementCountOf, elementTypeOf, scalarTypeOf } from '../../ir/types';
import { Capability, ImageOperands as Operand, Kind, Op } from '../../spirv/generated/enums';
import { enumerantsIn, opName } from '../../spirv/grammar';
import { counted } from '../utils/describe';
import { componentCountOf } from '../utils/expectations';
import type { RuleTable } from '../utils/rules';
import type { Verification } from '../utils/verification';
import { FETCHES, GATHERS, imageRule, MIPMAPPED, READS, texelTypeOf, type ImageFault } from './image-accesses';
import { memoryScopeFault } from './memory-model';

const OFFSETS = Operand.ConstOffset | Operand.Offset | Operand.ConstOffsets | Operand.Offsets;

interface Access {
  readonly check: Verification;
  readonly inst: Inst;
  readonly op: Op;
  readonly image: ImageType;
  readonly mask: number;
}

const operandsFault: ImageFault = (image, check, inst) => {
  const { ir } = check;
  const op = ir.op(inst);
  let index = imageOperandsIndex(op);
  const mask = index < ir.argCount(inst) ? ir.literal(inst, index++) : 0;
  if (image.isMultisampled && !(mask & Operand.Sample) && takesSample(op))
    return 'needs the Sample operand for a multisampled image';
  if (mask & OFFSETS & ((mask & OFFSETS) - 1))
    return 'may have only one of Offset, ConstOffset, Offsets and ConstOffsets';
  for (const entry of enumerantsIn(Kind.ImageOperands, mask)) {
    if (!entry) return undefined;
    const ids = entry.operands.map(() => ir.arg(inst, index++));
    const fault = operandFault({ check, inst, op, image, mask }, entry.value, ids);
    if (fault) return `cannot have this ${entry.name} operand: ${fault}`;
  }
  return undefined;
};

function takesSample(op: Op): boolean {
  return FETCHES.includes(op) || READS.includes(op) || op === Op.ImageWrite;
}

function levelFault({ dim, isMultisampled }: ImageType): string | false {
  return (isMultisampled || !MIPMAPPED.includes(dim)) && 'the image has no levels';
}

function isOffsetForGathers({ isVulkan, options }: Verification): boolean {
  return isVulkan && !options.beforeHlslLegalization && !options.allowOffsetTextureOperand;
}

function axesFault({ check: { ir }, image: { axes } }: Access, ids: readonly Id[]): string | false {
  return ids.some((id) => componentCountOf(ir, ir.typeOf(id)) !== axes) && `it needs ${counted(axes, 'component')}`;
}

function operandFault(access: Access, operand: Operand, ids: readonly Id[]): string | false | undefined {
  const { check, op, image, mask } = access;
  const { ir } = check;
  const isImplicit = opName(op).endsWith('ImplicitLod');
  const isExplicit = opName(op).endsWith('ExplicitLod');
  const gathersAtLevel = GATHERS.includes(op) && check.has(Capability.ImageGatherBiasLodAMD);
  switch (operand) {
    case Operand.Bias:
      return isImplicit || gathersAtLevel ? levelFault(image) : 'it is for an implicit level of detail';
    case Operand.Lod: {
      const isFloat = isExplicit || gathersAtLevel;
      if (!isFloat && !FETCHES.includes(op) && !(takesSample(op) && check.has(Capability.ImageReadWriteLodAMD)))
        return 'it is for a fetch or an explicit level of detail';
      if (mask & Operand.Grad) return 'Grad is given too';
      if (isFloat !== (ir.opOf(ir.typeOf(ids[0])) === Op.TypeFloat))
        return `it must be ${isFloat ? 'a float' : 'an integer'}`;
      return levelFault(image);
    }
    case Operand.Grad:
      return isExplicit ? axesFault(access, ids) : 'it is for an explicit level of detail';
    case Operand.ConstOffset:
    case Operand.Offset:
      if (operand === Operand.Offset && isOffsetForGathers(check) && !GATHERS.includes(op))
        return 'in Vulkan it is for gathers';
      return image.dim === 'Cube' ? 'the image is a cube' : axesFault(access, ids);
    case Operand.ConstOffsets: {
      if (!GATHERS.includes(op)) return 'it is for gathers';
      if (image.dim === 'Cube') return 'the image is a cube';
      const type = ir.typeOf(ids[0]);
      const element = elementTypeOf(ir, type, 0);
      const isFour = ir.opOf(type) === Op.TypeArray && (elementCountOf(ir, type) ?? 4) === 4;
      const isPair = componentCountOf(ir, element) === 2 && ir.opOf(scalarTypeOf(ir, element)) === Op.TypeInt;
      return !(isFour && isPair) && 'it must be an array of 4 vectors of 2 integers';
    }
    case Operand.Sample:
      return takesSample(op) ? !image.isMultisampled && 'the image is not multisampled' : 'it is not for sampling';
    case Operand.MinLod:
      return isImplicit || mask & Operand.Grad ? levelFault(image) : 'it is for an implicit level of detail or Grad';
    case Operand.MakeTexelAvailable:
    case Operand.MakeTexelVisible:
      if (operand === Operand.MakeTexelAvailable ? op !== Op.ImageWrite : !READS.includes(op))
        return `it is for ${operand === Operand.MakeTexelAvailable ? 'writes' : 'reads'}`;
      return mask & Operand.NonPrivateTexel ? memoryScopeFault(check, ids[0]) : 'it needs NonPrivateTexel';
    case Operand.SignExtend:
    case Operand.ZeroExtend: {
      const texel = ir.def(scalarTypeOf(ir, texelTypeOf(ir, access.inst)));
      if (op >= Op.ImageWrite) return false;
      if (ir.op(texel) !== Op.TypeInt) return 'the texel is not of integers';
      return operand === Operand.ZeroExtend && ir.literal(texel, 1) === 1 && 'the texel is signed';
    }
    default:
      return false;
  }
}

export const IMAGE_OPERAND_RULES: RuleTable = [[TEXEL_ACCESSES, imageRule(operandsFault)]];
