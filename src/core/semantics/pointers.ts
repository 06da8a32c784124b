import { NO_ID, type Id, type Inst } from '../ir/handles';
import type { Module } from '../ir/module';
import { elementTypeOf, isPointerType, pointeeOf, storageClassOf } from '../ir/types';
import { Op, StorageClass } from '../spirv/generated/enums';

/** The pointer that an access chain or a copy starts from; NO_ID for any other instruction. */
export function basePointerOf(ir: Module, inst: Inst): Id {
  switch (ir.op(inst)) {
    case Op.AccessChain:
    case Op.InBoundsAccessChain:
    case Op.PtrAccessChain:
    case Op.InBoundsPtrAccessChain:
    case Op.CopyObject:
      return ir.arg(inst, 0);
    case Op.UntypedAccessChainKHR:
    case Op.UntypedInBoundsAccessChainKHR:
    case Op.UntypedPtrAccessChainKHR:
    case Op.UntypedInBoundsPtrAccessChainKHR:
      return ir.arg(inst, 1);
    default:
      return NO_ID;
  }
}

/** Where a pointer's access chains start: a variable, or a value whose target is unknown, such as a parameter. */
export function rootOf(ir: Module, pointer: Id): Id {
  let root = pointer;
  // Only in unreachable code can a chain be its own base, so the count merely ends that loop.
  for (let links = ir.instLimit; links > 0; links--) {
    const base = basePointerOf(ir, ir.def(root));
    if (!base) break;
    root = base;
  }
  return root;
}

export function storageOf(ir: Module, pointer: Id): StorageClass {
  return storageClassOf(ir, ir.typeOf(pointer));
}

/** Whether it points to what an invocation has to itself, but for the outputs that some stages share. */
export function isPerInvocation(ir: Module, pointer: Id): boolean {
  const storage = storageOf(ir, pointer);
  return storage === StorageClass.Function || storage === StorageClass.Private || storage === StorageClass.Output;
}

/** The pointer that a store or a copy writes through; NO_ID for any other instruction. */
export function writeTargetOf(ir: Module, inst: Inst): Id {
  const op = ir.op(inst);
  return op === Op.Store || op === Op.CopyMemory || op === Op.CopyMemorySized ? ir.arg(inst, 0) : NO_ID;
}

/** What a variable or a typed pointer holds; NO_ID if it does not say. */
export function dataTypeOf(ir: Module, pointer: Id): Id {
  const def = ir.def(pointer);
  if (ir.op(def) === Op.UntypedVariableKHR) return ir.argCount(def) > 1 ? ir.arg(def, 1) : NO_ID;
  return isPointerType(ir, ir.type(def)) ? pointeeOf(ir, ir.type(def)) : NO_ID;
}

export function isArrayType(ir: Module, type: Id): boolean {
  return ir.opOf(type) === Op.TypeArray || ir.opOf(type) === Op.TypeRuntimeArray;
}

export function withoutArrays(ir: Module, type: Id): Id {
  let element = type;
  while (isArrayType(ir, element)) element = elementTypeOf(ir, element, 0);
  return element;
}

/** An image, a sampler or both: a reference to a resource that is a value and no pointer. */
export function isHandleType(ir: Module, type: Id): boolean {
  const op = ir.opOf(type);
  return op === Op.TypeImage || op === Op.TypeSampler || op === Op.TypeSampledImage;
}
