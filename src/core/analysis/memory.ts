import { hasCapability } from '../ir/capabilities';
import { integerValue } from '../ir/constants';
import { decorationsOf, hasDecoration, memberDecorationsOf } from '../ir/decorations';
import { NO_ID, type Id, type Inst } from '../ir/handles';
import type { Module } from '../ir/module';
import { perModule } from '../ir/module-cache';
import { containsType, elementTypeOf, isPointerType, pointeeOf, storageClassOf } from '../ir/types';
import {
  BuiltIn,
  Capability,
  Decoration,
  MemoryAccess,
  MemorySemantics,
  Op,
  StorageClass,
} from '../spirv/generated/enums';
import { isVariable } from '../spirv/opcodes';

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

/** The pointer that a store or a copy writes through; NO_ID for any other instruction. */
export function writeTargetOf(ir: Module, inst: Inst): Id {
  const op = ir.op(inst);
  return op === Op.Store || op === Op.CopyMemory || op === Op.CopyMemorySized ? ir.arg(inst, 0) : NO_ID;
}

const ORDERING =
  MemorySemantics.Acquire |
  MemorySemantics.Release |
  MemorySemantics.AcquireRelease |
  MemorySemantics.SequentiallyConsistent |
  MemorySemantics.MakeAvailable |
  MemorySemantics.Volatile;

/** Such a store orders no other access, so it matters only to what reads its own target. */
export function isRelaxedAtomicStore(ir: Module, inst: Inst): boolean {
  if (ir.op(inst) !== Op.AtomicStore || memoryKindOf(ir, ir.arg(inst, 0)) === Memory.Volatile) return false;
  return ((integerValue(ir, ir.arg(inst, 2)) ?? ORDERING) & ORDERING) === 0;
}

/** Whether a load, store or copy must happen exactly as written. */
export function isVolatileAccess(ir: Module, inst: Inst): boolean {
  const op = ir.op(inst);
  const isCopy = op === Op.CopyMemory || op === Op.CopyMemorySized;
  const firstMask = op === Op.Load ? 1 : op === Op.CopyMemorySized ? 3 : 2;
  for (let at = firstMask; at < ir.argCount(inst); at += maskLength(ir.literal(inst, at))) {
    if (ir.literal(inst, at) & MemoryAccess.Volatile) return true;
  }
  return (
    memoryKindOf(ir, ir.arg(inst, 0)) === Memory.Volatile ||
    (isCopy && memoryKindOf(ir, ir.arg(inst, 1)) === Memory.Volatile)
  );
}

/** The words of a memory-access mask with its parameters. */
function maskLength(mask: number): number {
  const parameterless = MemoryAccess.Volatile | MemoryAccess.Nontemporal | MemoryAccess.NonPrivatePointer;
  let length = 1;
  for (let rest = mask & ~parameterless; rest; rest &= rest - 1) length++;
  return length;
}

/** Whether nothing can change what a pointer points to while the shader runs. */
export function isReadOnlyMemory(ir: Module, pointer: Id): boolean {
  return memoryKindOf(ir, pointer) === Memory.ReadOnly;
}

enum Memory {
  Mutable,
  ReadOnly,
  Volatile,
}

// What is declared about a global variable stays true, whatever the passes do.
const globalKinds = perModule(() => new Map<Id, Memory>());

function memoryKindOf(ir: Module, pointer: Id): Memory {
  const root = rootOf(ir, pointer);
  const def = ir.def(root);
  if (ir.functionOf(def)) {
    if (hasDecoration(ir, root, Decoration.Volatile)) return Memory.Volatile;
    return storageOf(ir, root) !== StorageClass.Function && hasVolatileMember(ir, root)
      ? Memory.Volatile
      : Memory.Mutable;
  }
  const kinds = globalKinds(ir);
  let kind = kinds.get(root);
  if (kind === undefined) kinds.set(root, (kind = isVariable(ir.op(def)) ? kindOfGlobal(ir, root) : Memory.Mutable));
  return kind;
}

// A struct that loses its volatile member is still treated with care, which is safe.
const volatileTypes = perModule(() => new Map<Id, boolean>());

function hasVolatileMember(ir: Module, pointer: Id): boolean {
  const known = volatileTypes(ir);
  const type = dataTypeOf(ir, pointer);
  const isVolatile = (part: Id): boolean =>
    memberDecorationsOf(ir, part).some(({ decoration }) => decoration === Decoration.Volatile);
  if (!known.has(type)) known.set(type, containsType(ir, type, isVolatile));
  return known.get(type) === true;
}

/** What a variable or a typed pointer holds; NO_ID if it does not say. */
export function dataTypeOf(ir: Module, pointer: Id): Id {
  const def = ir.def(pointer);
  if (ir.op(def) === Op.UntypedVariableKHR) return ir.argCount(def) > 1 ? ir.arg(def, 1) : NO_ID;
  return isPointerType(ir, ir.type(def)) ? pointeeOf(ir, ir.type(def)) : NO_ID;
}

function kindOfGlobal(ir: Module, variable: Id): Memory {
  if (hasDecoration(ir, variable, Decoration.Volatile) || hasVolatileMember(ir, variable)) return Memory.Volatile;
  let block = dataTypeOf(ir, variable);
  while (ir.opOf(block) === Op.TypeArray || ir.opOf(block) === Op.TypeRuntimeArray) block = elementTypeOf(ir, block, 0);
  const storage = storageOf(ir, variable);
  const isBuffer = storage === StorageClass.StorageBuffer || hasDecoration(ir, block, Decoration.BufferBlock);
  if (isBuffer) return isNeverWritten(ir, variable, block) ? Memory.ReadOnly : Memory.Mutable;
  switch (storage) {
    case StorageClass.Input:
      return isChangingBuiltIn(ir, variable) ? Memory.Mutable : Memory.ReadOnly;
    case StorageClass.Uniform:
    case StorageClass.UniformConstant:
    case StorageClass.PushConstant:
    case StorageClass.ShaderRecordBufferKHR:
      return Memory.ReadOnly;
    default:
      return Memory.Mutable;
  }
}

/** This shader does not write it, and does not declare that it may see the writes of others. */
function isNeverWritten(ir: Module, variable: Id, block: Id): boolean {
  const own = decorationsOf(ir, variable).map((inst): Decoration => ir.literal(inst, 1));
  const members = memberDecorationsOf(ir, block);
  const isShared = (decoration: Decoration): boolean =>
    decoration === Decoration.Aliased || decoration === Decoration.Coherent;
  if (own.some(isShared) || members.some(({ decoration }) => isShared(decoration))) return false;
  // There, coherence is stated on each access and not on the variable.
  if (hasCapability(ir, Capability.VulkanMemoryModel)) return false;
  if (own.includes(Decoration.NonWritable)) return true;
  const fixed = new Set(
    members.filter(({ decoration }) => decoration === Decoration.NonWritable).map(({ member }) => member),
  );
  return ir.opOf(block) === Op.TypeStruct && fixed.size === ir.argCount(ir.def(block));
}

/** Demoting changes HelperInvocation, a reported hit changes RayTmax, and tracing a ray may move the invocation. */
function isChangingBuiltIn(ir: Module, variable: Id): boolean {
  const canMove = hasCapability(ir, Capability.RayTracingKHR) || hasCapability(ir, Capability.RayTracingNV);
  return decorationsOf(ir, variable).some((inst) => {
    if (ir.literal(inst, 1) !== Decoration.BuiltIn) return false;
    const builtIn: BuiltIn = ir.literal(inst, 2);
    if (builtIn === BuiltIn.HelperInvocation || builtIn === BuiltIn.RayTmaxKHR) return true;
    const isPlace =
      (builtIn >= BuiltIn.SubgroupSize && builtIn <= BuiltIn.SubgroupLocalInvocationId) ||
      (builtIn >= BuiltIn.SubgroupEqMask && builtIn <= BuiltIn.SubgroupLtMask) ||
      builtIn === BuiltIn.WarpIDNV ||
      builtIn === BuiltIn.SMIDNV;
    return canMove && isPlace;
  });
}
