import { AddressingModel, Capability, Op, StorageClass } from '../spirv/generated/enums';
import { hasCapability } from './capabilities';
import { integerValue } from './constants';
import type { Editor } from './editor';
import { NO_ID, type Id } from './handles';
import type { Module } from './module';
import { Section } from './sections';

export function isPointerType(ir: Module, type: Id): boolean {
  const op = ir.opOf(type);
  return op === Op.TypePointer || op === Op.TypeUntypedPointerKHR;
}

export function storageClassOf(ir: Module, pointerType: Id): StorageClass {
  return ir.literal(ir.def(pointerType), 0);
}

/** NO_ID for an untyped pointer, and for what is no pointer. */
export function pointeeOf(ir: Module, pointerType: Id): Id {
  return ir.opOf(pointerType) === Op.TypePointer ? ir.arg(ir.def(pointerType), 1) : NO_ID;
}

export function addressingModelOf(ir: Module): AddressingModel {
  const inst = ir.section(Section.MemoryModel).find((candidate) => ir.op(candidate) === Op.MemoryModel);
  return inst ? ir.literal(inst, 0) : AddressingModel.Logical;
}

/** A pointer without an address, which only a few instructions may make or take. */
export function isLogicalPointerType(ir: Module, type: Id): boolean {
  if (!isPointerType(ir, type) || storageClassOf(ir, type) === StorageClass.PhysicalStorageBuffer) return false;
  const model = addressingModelOf(ir);
  return model !== AddressingModel.Physical32 && model !== AddressingModel.Physical64;
}

/** Whether the variable-pointers capabilities let this logical pointer be chosen at run time. */
export function isVariablePointerType(ir: Module, pointerType: Id): boolean {
  const storage = storageClassOf(ir, pointerType);
  if (storage === StorageClass.StorageBuffer) return hasCapability(ir, Capability.VariablePointersStorageBuffer);
  return storage === StorageClass.Workgroup && hasCapability(ir, Capability.VariablePointers);
}

/** The component type of a vector, or the type itself. */
export function scalarTypeOf(ir: Module, type: Id): Id {
  return ir.opOf(type) === Op.TypeVector ? ir.arg(ir.def(type), 0) : type;
}

/** The bits of an integer or float type, or of a vector's components. */
export function bitWidthOf(ir: Module, type: Id): number {
  return ir.literal(ir.def(scalarTypeOf(ir, type)), 0);
}

/** The number of members, elements, columns or components; undefined unless that is fixed now. */
export function elementCountOf(ir: Module, type: Id): number | undefined {
  const def = ir.def(type);
  switch (ir.op(def)) {
    case Op.TypeStruct:
      return ir.argCount(def);
    case Op.TypeVector:
    case Op.TypeMatrix:
      return ir.literal(def, 1);
    case Op.TypeArray:
      return integerValue(ir, ir.arg(def, 1));
    default:
      return undefined;
  }
}

/** The type at an index of a composite; only a struct looks at the index. NO_ID if there is none. */
export function elementTypeOf(ir: Module, type: Id, index: number): Id {
  const def = ir.def(type);
  switch (ir.op(def)) {
    case Op.TypeStruct:
      return index >= 0 && index < ir.argCount(def) ? ir.arg(def, index) : NO_ID;
    case Op.TypeVector:
    case Op.TypeMatrix:
    case Op.TypeArray:
    case Op.TypeRuntimeArray:
    case Op.TypeCooperativeMatrixKHR:
    case Op.TypeCooperativeMatrixNV:
    case Op.TypeVectorIdEXT:
    case Op.TypeNodePayloadArrayAMDX:
    case Op.TypeTensorARM:
      return ir.arg(def, 0);
    default:
      return NO_ID;
  }
}

/** The type that a path of literal indices leads to. */
export function typeAtPath(ir: Module, type: Id, path: readonly number[]): Id {
  return path.reduce<Id>((outer, index) => elementTypeOf(ir, outer, index), type);
}

/** Whether a type, or any type that it holds by value, passes a test. */
export function containsType(ir: Module, type: Id, test: (type: Id) => boolean): boolean {
  if (test(type)) return true;
  const op = ir.opOf(type);
  if (op === Op.TypeVector) return test(elementTypeOf(ir, type, 0));
  if (op !== Op.TypeStruct && !elementTypeOf(ir, type, 0)) return false;
  const seen = new Set([type]);
  for (const outer of seen) {
    if (test(outer)) return true;
    for (const part of partTypesOf(ir, outer)) if (part) seen.add(part);
  }
  return false;
}

/** Whether the type holds 8- or 16-bit numbers that the module may load, store and convert, but not declare values of. */
export function isStorageOnlyType(ir: Module, type: Id): boolean {
  return containsType(ir, type, (part) => {
    const op = ir.opOf(part);
    if (op !== Op.TypeInt && op !== Op.TypeFloat) return false;
    const width = bitWidthOf(ir, part);
    if (op === Op.TypeFloat) return width === 16 && !hasCapability(ir, Capability.Float16);
    return width < 32 && !hasCapability(ir, width === 8 ? Capability.Int8 : Capability.Int16);
  });
}

/** Numbers and booleans, and composites of nothing else. */
export function isPlainDataType(ir: Module, type: Id): boolean {
  return !containsType(ir, type, (part) => {
    const op = ir.opOf(part);
    return !(op >= Op.TypeBool && op <= Op.TypeMatrix) && op !== Op.TypeArray && op !== Op.TypeStruct;
  });
}

export function pointerType(editor: Editor, storage: StorageClass, pointee: Id): Id {
  return editor.declare(Op.TypePointer, NO_ID, [storage, pointee]);
}

export function alignUp(offset: number, alignment: number): number {
  return Math.ceil(offset / alignment) * alignment;
}

/** The types that pass a test, and those that hold such a type by value. */
export function typesHolding(ir: Module, types: readonly Id[], test: (type: Id) => boolean): Set<Id> {
  const found = new Set<Id>();
  for (const type of types)
    if (test(type) || (found.size > 0 && partTypesOf(ir, type).some((part) => found.has(part)))) found.add(type);
  return found;
}

export function partTypesOf(ir: Module, type: Id): Id[] {
  return ir.opOf(type) === Op.TypeStruct ? ir.args(ir.def(type)) : [elementTypeOf(ir, type, 0)];
}

/** The numbers, booleans and composites, each after its parts. */
export function dataTypesOf(ir: Module): Id[] {
  return ir
    .section(Section.Globals)
    .filter((inst) => ir.op(inst) >= Op.TypeBool && ir.op(inst) <= Op.TypeStruct)
    .map((inst) => ir.id(inst));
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

/** NO_ID for an untyped pointer. */
export function targetOf(ir: Module, pointer: Id): Id {
  return pointeeOf(ir, ir.typeOf(pointer));
}
