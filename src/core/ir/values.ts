import { Capability, Decoration, Op } from '../spirv/generated/enums';
import { isVariable } from '../spirv/opcodes';
import { hasCapability } from './capabilities';
import { decorate, hasDecoration } from './decorations';
import type { Editor } from './editor';
import type { Id, Inst } from './handles';
import type { Module } from './module';
import { containsType, isLogicalPointerType, isStorageOnlyType, isVariablePointerType } from './types';

/** Replaces a load, a call or the like by the value that it is known to give. */
export function forwardValue(editor: Editor, inst: Inst, value: Id): void {
  passOnNonUniform(editor, editor.ir.id(inst), value);
  editor.replace(inst, value);
}

/** A driver that is not told of a divergent descriptor reads the wrong one, so a stand-in must say so too. */
export function passOnNonUniform(editor: Editor, from: Id, to: Id): void {
  const { ir } = editor;
  if (!hasDecoration(ir, from, Decoration.NonUniform)) return;
  if (ir.functionOf(ir.def(to)) && !isVariable(ir.opOf(to))) decorate(editor, to, Decoration.NonUniform);
}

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
