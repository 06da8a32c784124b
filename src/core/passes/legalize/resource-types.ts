import { isBlock } from '../../ir/decorations';
import type { Id, Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { containsType, isLogicalPointerType, isVariablePointerType, pointeeOf } from '../../ir/types';
import { isHandleType, withoutArrays } from '../../semantics/pointers';
import { Op, StorageClass } from '../../spirv/generated/enums';

export function isDescriptorType(ir: Module, type: Id): boolean {
  return isHandleType(ir, type) || ir.opOf(type) === Op.TypeAccelerationStructureKHR;
}

/** What HLSL treats as a value, though Vulkan lets no variable hold it: a descriptor, or the pointer to a buffer. */
export function isResourceType(ir: Module, type: Id): boolean {
  return isDescriptorType(ir, type) || (isLogicalPointerType(ir, type) && !isVariablePointerType(ir, type));
}

export function holdsResource(ir: Module, type: Id): boolean {
  return containsType(ir, type, (part) => isResourceType(ir, part));
}

/** A global variable of descriptors or buffers. */
export function isBoundResource(ir: Module, inst: Inst): boolean {
  if (ir.op(inst) !== Op.Variable) return false;
  const storage: StorageClass = ir.literal(inst, 0);
  const element = withoutArrays(ir, pointeeOf(ir, ir.type(inst)));
  if (storage === StorageClass.UniformConstant) return isDescriptorType(ir, element);
  return (storage === StorageClass.Uniform || storage === StorageClass.StorageBuffer) && isBlock(ir, element);
}
