import { hasDecoration, memberDecorationsOf } from '../../ir/decorations';
import type { Id, Inst } from '../../ir/handles';
import { imageTypeOf } from '../../ir/image-types';
import type { Module } from '../../ir/module';
import { bitWidthOf, isPointerType, pointeeOf, storageClassOf } from '../../ir/types';
import { withoutArrays } from '../../semantics/pointers';
import { Version } from '../../spirv/binary';
import { BuiltIn, Capability, Decoration, FPFastMathMode, Kind, Op, StorageClass } from '../../spirv/generated/enums';
import { enumerantName, isIdKind, OPERAND_KINDS, opName } from '../../spirv/grammar';
import { isVariable, range } from '../../spirv/opcodes';
import { anyOf, storageName } from '../utils/describe';
import { isConstant, isCoreOp, type RuleTable } from '../utils/rules';
import type { Verification } from '../utils/verification';
import { isForMemoryObjects } from '../well-formed/annotations';

const ONLY_FOR_MEMBERS: readonly Decoration[] = [Decoration.RowMajor, Decoration.ColMajor, Decoration.MatrixStride];
const NOT_FOR_MEMBERS: ReadonlySet<Decoration> = new Set([
  ...[Decoration.SpecId, Decoration.Block, Decoration.BufferBlock, Decoration.ArrayStride, Decoration.Aliased],
  ...[Decoration.Constant, Decoration.NoSignedWrap, Decoration.NoUnsignedWrap, Decoration.NonUniform],
  ...[Decoration.RestrictPointer, Decoration.AliasedPointer],
  ...range(Decoration.GLSLShared, Decoration.CPacked),
  ...range(Decoration.Uniform, Decoration.SaturatedConversion),
  ...range(Decoration.Index, Decoration.DescriptorSet),
  ...range(Decoration.FuncParamAttr, Decoration.MaxByteOffsetId),
]);
const EXCLUDES: ReadonlyMap<Decoration, Decoration> = new Map([
  [Decoration.Block, Decoration.BufferBlock],
  [Decoration.Restrict, Decoration.Aliased],
  [Decoration.FPFastMathMode, Decoration.NoContraction],
]);

export const INTERPOLATIONS = [Decoration.Flat, Decoration.NoPerspective, Decoration.Centroid, Decoration.Sample];
const STAGE_STORAGE = [StorageClass.Input, StorageClass.Output];
const DESCRIPTOR_STORAGE = [StorageClass.UniformConstant, StorageClass.Uniform, StorageClass.StorageBuffer];
const VULKAN_STORAGE: ReadonlyMap<Decoration, readonly StorageClass[]> = new Map([
  [Decoration.Index, [StorageClass.Output]],
  [Decoration.InputAttachmentIndex, [StorageClass.UniformConstant]],
  ...[Decoration.Binding, Decoration.DescriptorSet].map((key) => [key, DESCRIPTOR_STORAGE] as const),
  ...[Decoration.Location, Decoration.Invariant, ...INTERPOLATIONS].map((key) => [key, STAGE_STORAGE] as const),
]);
const ROUNDED_STORAGE = [
  ...STAGE_STORAGE,
  ...[StorageClass.StorageBuffer, StorageClass.PhysicalStorageBuffer, StorageClass.Uniform, StorageClass.PushConstant],
];

function nameOf(decoration: Decoration): string {
  return enumerantName(Kind.Decoration, decoration);
}

/** What holds for an id and for a member alike. */
function modelFault(check: Verification, decoration: Decoration): string | false {
  if (decoration === Decoration.Coherent || decoration === Decoration.Volatile)
    return check.has(Capability.VulkanMemoryModel) && 'is not allowed under the Vulkan memory model';
  const isGlslLayout = decoration === Decoration.GLSLShared || decoration === Decoration.GLSLPacked;
  return isGlslLayout && check.isVulkan && 'is not allowed in Vulkan';
}

function decorationFault(check: Verification, inst: Inst): string | false {
  const { ir } = check;
  const decoration: Decoration = ir.literal(inst, 1);
  const entry = OPERAND_KINDS[Kind.Decoration].enumerants.get(decoration);
  if (!entry) return false;
  const op = entry.operands.some(({ kind }) => isIdKind(kind)) ? Op.DecorateId : Op.Decorate;
  const target = ir.arg(inst, 0);
  const fault =
    (op !== ir.op(inst) &&
      (decoration <= Decoration.MaxByteOffsetId || decoration === Decoration.NonUniform) &&
      `must be applied by ${opName(op)}`) ||
    (ir.opOf(target) !== Op.DecorationGroup && targetFault(check, target, inst));
  return fault && `${entry.name} ${fault}`;
}

/** Follows the decoration's name. */
function targetFault(check: Verification, target: Id, inst: Inst): string | false {
  const { ir } = check;
  const decoration: Decoration = ir.literal(inst, 1);
  const parameter = ir.literal(inst, 2);
  const type = ir.typeOf(target);
  const excluded = EXCLUDES.get(decoration);
  if (excluded !== undefined && hasDecoration(ir, target, excluded))
    return `and ${nameOf(excluded)} cannot both decorate %${target}`;
  if (ONLY_FOR_MEMBERS.includes(decoration)) return 'is for a member of a struct';
  if (ir.opOf(target) === Op.FunctionParameter && isForMemoryObjects(decoration) && !isPointerType(ir, type))
    return `is for a pointer, and the parameter %${target} is none`;
  const allowed = check.isVulkan && isPointerType(ir, type) && VULKAN_STORAGE.get(decoration);
  // Extensions give their storage classes bindings and locations.
  if (allowed && storageClassOf(ir, type) <= StorageClass.StorageBuffer && !allowed.includes(storageClassOf(ir, type)))
    return `is for ${anyOf(Kind.StorageClass, allowed)} storage in Vulkan, not for ${storageName(storageClassOf(ir, type))}`;
  switch (decoration) {
    case Decoration.FPRoundingMode:
      return check.isShader && roundingFault(check, target, parameter);
    case Decoration.FPFastMathMode: {
      const needed = FPFastMathMode.AllowContract | FPFastMathMode.AllowReassoc;
      const transforms = (parameter & FPFastMathMode.AllowTransform) !== 0;
      return (
        transforms && (parameter & needed) !== needed && 'with AllowTransform needs AllowContract and AllowReassoc'
      );
    }
    case Decoration.Uniform:
    case Decoration.UniformId:
      return (!type || ir.opOf(type) === Op.TypeVoid) && `is for a value, and %${target} is none`;
    case Decoration.NonWritable:
      return (
        !mayBeNonWritable(check, target) &&
        `is for a buffer, a storage image or, from SPIR-V 1.4, a Function or Private variable`
      );
    case Decoration.Component:
      if (isVariable(ir.opOf(target)) && !STAGE_STORAGE.includes(storageClassOf(ir, type)))
        return 'is for an input or an output';
      return check.isVulkan && componentFault(ir, withoutArrays(ir, pointeeOf(ir, type)), parameter);
    case Decoration.BuiltIn: {
      const isSize = parameter === (BuiltIn.WorkgroupSize as number);
      if (isSize) return check.isShader && isVariable(ir.opOf(target)) && 'WorkgroupSize is for a constant';
      return isConstant(ir.opOf(target)) && `${enumerantName(Kind.BuiltIn, parameter)} is for a variable`;
    }
    case Decoration.Location:
      return check.isVulkan && hasDecoration(ir, target, Decoration.BuiltIn) && 'is not for a built-in';
    default:
      return modelFault(check, decoration);
  }
}

function roundingFault({ ir, isVulkan }: Verification, target: Id, mode: number): string | false {
  // Extensions add conversions of their own, and floats of other encodings.
  if (!isCoreOp(ir.opOf(target))) return false;
  if (ir.opOf(target) !== Op.FConvert) return `is for an OpFConvert, but %${target} is an ${opName(ir.opOf(target))}`;
  if (isVulkan && mode > 1) return 'must be RTE or RTZ in Vulkan';
  const isAllowed = (user: Inst): boolean => {
    const pointer = ir.typeOf(ir.arg(user, 0));
    return (
      ir.op(user) === Op.FConvert ||
      (ir.op(user) === Op.Store &&
        ROUNDED_STORAGE.includes(storageClassOf(ir, pointer)) &&
        bitWidthOf(ir, ir.typeOf(target)) === 16)
    );
  };
  return (
    !ir.users(target).every(isAllowed) && `lets %${target} only be stored, as 16-bit floats, to a buffer or an output`
  );
}

function mayBeNonWritable({ ir, options }: Verification, target: Id): boolean {
  const type = ir.typeOf(target);
  if (ir.opOf(type) !== Op.TypePointer || !isCoreOp(ir.opOf(target))) return true;
  const storage = storageClassOf(ir, type);
  if (storage === StorageClass.Function || storage === StorageClass.Private)
    return (
      !isVariable(ir.opOf(target)) || ir.version >= (Version.V1_4 as number) || Boolean(options.beforeHlslLegalization)
    );
  if (storage === StorageClass.UniformConstant)
    return imageTypeOf(ir, withoutArrays(ir, pointeeOf(ir, type)))?.sampled !== 1;
  return ![...STAGE_STORAGE, StorageClass.Workgroup, StorageClass.PushConstant].includes(storage);
}

function componentFault(ir: Module, type: Id, component: number): string | false {
  const op = ir.opOf(type);
  if (op === Op.TypeStruct || op === Op.TypeMatrix) return 'is for a scalar or a vector';
  if (op !== Op.TypeInt && op !== Op.TypeFloat && op !== Op.TypeVector) return false;
  const step = bitWidthOf(ir, type) === 64 ? 2 : 1;
  const count = step * (op === Op.TypeVector ? ir.literal(ir.def(type), 1) : 1);
  return (component % step !== 0 || component + count > 4) && `${component} does not fit its value into a location`;
}

function memberFault(check: Verification, inst: Inst): string | false {
  const decoration: Decoration = check.ir.literal(inst, 2);
  const fault = NOT_FOR_MEMBERS.has(decoration) ? 'is not for a member of a struct' : modelFault(check, decoration);
  return fault && `${nameOf(decoration)} ${fault}`;
}

function structFault({ ir }: Verification, inst: Inst): string | false {
  const struct = ir.id(inst);
  const decorations = memberDecorationsOf(ir, struct);
  const membersWith = (wanted: Decoration): Set<number> =>
    new Set(decorations.filter(({ decoration }) => decoration === wanted).map(({ member }) => member));
  const builtIns = membersWith(Decoration.BuiltIn).size;
  if (builtIns > 0 && builtIns < ir.argCount(inst)) return `struct %${struct} mixes built-ins with other members`;
  const rowMajor = membersWith(Decoration.RowMajor);
  const both = [...membersWith(Decoration.ColMajor)].find((member) => rowMajor.has(member));
  return both !== undefined && `member ${both} of %${struct} is both RowMajor and ColMajor`;
}

/** Where a decoration may stand, and with which others. */
export const DECORATION_RULES: RuleTable = [
  [[Op.Decorate, Op.DecorateId], decorationFault],
  [[Op.MemberDecorate], memberFault],
  [[Op.TypeStruct], structFault],
];
