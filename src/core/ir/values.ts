import { Capability, Op } from '../spirv/generated/enums';
import { hasCapability } from './capabilities';
import type { Id } from './handles';
import type { Module } from './module';
import { containsType, isLogicalPointerType, isStorageOnlyType, isVariablePointerType } from './types';

/** Whether SPIR-V lets a phi or a select choose between values of a type. */
export function isChoosableType(ir: Module, type: Id): boolean {
  if (isStorageOnlyType(ir, type)) return false;
  return !containsType(ir, type, (part) => {
    switch (ir.opOf(part)) {
      case Op.TypePointer:
      case Op.TypeUntypedPointerKHR:
        return isLogicalPointerType(ir, part) && !isVariablePointerType(ir, part);
      case Op.TypeImage:
      case Op.TypeSampler:
      case Op.TypeSampledImage:
        return hasCapability(ir, Capability.Shader) && !hasCapability(ir, Capability.BindlessTextureNV);
      case Op.TypeVoid:
      case Op.TypeAccelerationStructureKHR:
      case Op.TypeRayQueryKHR:
      case Op.TypeHitObjectNV:
      case Op.TypeHitObjectEXT:
      case Op.TypeTensorARM:
        return true;
      default:
        return false;
    }
  });
}
