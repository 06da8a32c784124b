import { integerValue } from '../../ir/constants';
import { hasDecoration, hasStride, isBlock } from '../../ir/decorations';
import { linkageOf } from '../../ir/entry-points';
import type { Inst } from '../../ir/handles';
import { pointeeOf, storageClassOf } from '../../ir/types';
import { withoutArrays } from '../../semantics/pointers';
import { Capability, Decoration, LinkageType, Op, StorageClass } from '../../spirv/generated/enums';
import { firstIndexOf, isPlainAccessChain, TYPED_ACCESS_CHAINS } from '../../spirv/opcodes';
import { storageName } from '../utils/describe';
import type { RuleTable } from '../utils/rules';
import type { Verification } from '../utils/verification';

function indexFault(check: Verification, inst: Inst): string | false {
  const { ir } = check;
  if (check.hasAddresses || storageClassOf(ir, ir.type(inst)) === StorageClass.PhysicalStorageBuffer) return false;
  for (let i = firstIndexOf(ir.op(inst)); i < ir.argCount(inst); i++) {
    if ((integerValue(ir, ir.arg(inst, i)) ?? 0) < 0) return `the index %${ir.arg(inst, i)} is negative`;
  }
  return false;
}

const STRIDED: readonly StorageClass[] = [
  StorageClass.Uniform,
  StorageClass.StorageBuffer,
  StorageClass.PhysicalStorageBuffer,
  StorageClass.PushConstant,
];

const INITIALIZED_IN_VULKAN: readonly StorageClass[] = [
  StorageClass.Output,
  StorageClass.Private,
  StorageClass.Function,
  StorageClass.Workgroup,
];

function variableFault(check: Verification, inst: Inst): string | false {
  const { ir } = check;
  const storage: StorageClass = ir.literal(inst, 0);
  if (storage === StorageClass.Generic || storage === StorageClass.PhysicalStorageBuffer)
    return `no variable can be in ${storageName(storage)} storage`;
  if (ir.argCount(inst) < 2) return false;
  if (linkageOf(ir, ir.id(inst)) === LinkageType.Import) return 'an imported variable cannot have an initializer';
  if (storage === StorageClass.Input || (check.isVulkan && !INITIALIZED_IN_VULKAN.includes(storage)))
    return `a variable in ${storageName(storage)} storage cannot have an initializer`;
  return (
    check.isVulkan &&
    storage === StorageClass.Workgroup &&
    ir.opOf(ir.arg(inst, 1)) !== Op.ConstantNull &&
    'in Vulkan, the initializer of a Workgroup variable must be OpConstantNull'
  );
}

function structFault(check: Verification, inst: Inst): string | false {
  const { ir } = check;
  const early = ir.args(inst).findIndex((member) => ir.opOf(member) === Op.TypeRuntimeArray);
  if (!check.isVulkan || early < 0) return false;
  if (early < ir.argCount(inst) - 1) return `member ${early} is a runtime array, but is not the last`;
  return (
    !isBlock(ir, ir.id(inst)) && 'in Vulkan, a struct that ends in a runtime array must be a Block or a BufferBlock'
  );
}

function arrayFault({ ir, isVulkan }: Verification, inst: Inst): string | false {
  const element = ir.arg(inst, 0);
  if (isBlock(ir, element) && hasDecoration(ir, ir.id(inst), Decoration.ArrayStride))
    return 'an array of blocks cannot have an ArrayStride';
  return isVulkan && ir.opOf(element) === Op.TypeRuntimeArray && 'in Vulkan, an array cannot hold runtime arrays';
}

function integerFault(check: Verification, inst: Inst): string | false {
  const signedness = check.ir.literal(inst, 1);
  if (signedness > 1) return 'the signedness must be 0 or 1';
  return signedness === 1 && check.has(Capability.Kernel) && 'with the Kernel capability, the signedness must be 0';
}

function elementFault(check: Verification, inst: Inst): string | false {
  const { ir } = check;
  const base = ir.typeOf(ir.arg(inst, 0));
  return (
    check.isShader &&
    STRIDED.includes(storageClassOf(ir, base)) &&
    !hasStride(ir, base) &&
    `the type of the base, %${base}, needs an ArrayStride`
  );
}

function loadFault({ ir, options }: Verification, inst: Inst): string | false {
  if (options.beforeHlslLegalization) return false;
  return ir.opOf(ir.type(inst)) === Op.TypeRuntimeArray && 'a runtime array cannot be loaded';
}

function storeFault({ ir, isVulkan }: Verification, inst: Inst): string | false {
  let base = ir.arg(inst, 0);
  const storage = storageClassOf(ir, ir.typeOf(base));
  if (storage === StorageClass.ShaderRecordBufferKHR) return 'ShaderRecordBufferKHR storage is read-only';
  if (!isVulkan || storage !== StorageClass.Uniform) return false;
  // Unreachable code may define a pointer by itself.
  for (let left = 64; left > 0 && isPlainAccessChain(ir.opOf(base)); left--) base = ir.arg(ir.def(base), 0);
  return (
    ir.opOf(base) === Op.Variable &&
    hasDecoration(ir, withoutArrays(ir, pointeeOf(ir, ir.typeOf(base))), Decoration.Block) &&
    `the uniform buffer %${base} is read-only`
  );
}

/** What types and variables may be, and how they are reached. */
export const DATA_RULES: RuleTable = [
  [TYPED_ACCESS_CHAINS, indexFault],
  [[Op.PtrAccessChain], elementFault],
  [[Op.Variable], variableFault],
  [[Op.TypeStruct], structFault],
  [[Op.TypeArray, Op.TypeRuntimeArray], arrayFault],
  [[Op.TypeInt], integerFault],
  [[Op.Load], loadFault],
  [[Op.Store], storeFault],
];
