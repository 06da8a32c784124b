// The questions that a pass asks before it edits. No pass reads a decoration, an operand mask or a mode to decide these.
import { hasCapability } from '../ir/capabilities';
import { integerValue } from '../ir/constants';
import { hasStride, memberDecorationsOf } from '../ir/decorations';
import { entryPointsOf } from '../ir/entry-points';
import { NO_INST, type Id, type Inst } from '../ir/handles';
import type { Module } from '../ir/module';
import { perModule } from '../ir/module-cache';
import { containsType, isChoosableType, isLogicalPointerType, isPlainDataType, isPointerType } from '../ir/types';
import { Version } from '../spirv/binary';
import { Capability, ExecutionModel, Op, StorageClass } from '../spirv/generated/enums';
import { isSpecConstant, isVariable } from '../spirv/opcodes';
import { isPlainAccess, mustHappen, obligationsOfAccess } from './accesses';
import { Effect, effectOf, effectOfOpcode, readsTexels } from './effects';
import { Obligation } from './obligation';
import { declarationOf } from './origins';
import { basePointerOf, dataTypeOf, isArrayType, isHandleType, storageOf } from './pointers';
import { isOpaque, statedOn } from './stated';

export function mayRemoveIfUnused(ir: Module, inst: Inst): boolean {
  return effectOf(ir, inst) < Effect.Observable;
}

/** Whether an equal instruction that ran earlier has the same result, whatever was written in between. */
export function mayReuse(ir: Module, inst: Inst, effect: Effect = effectOf(ir, inst)): boolean {
  if (effect !== Effect.Derivative) return effect < Effect.Derivative;
  return !readsTexels(ir.op(inst)) || obligationsOfAccess(ir, inst) === Obligation.None;
}

/** Whether it may run earlier, at a place from which it was sure to be reached. */
export function mayMove(ir: Module, inst: Inst): boolean {
  return effectOf(ir, inst) <= Effect.Guarded && !staysWithItsUsers(ir, inst);
}

/** Whether it may run where the program did not run it, once `dropClaims` has been at it. */
export function mayRunOnSpeculation(ir: Module, inst: Inst): boolean {
  return effectOf(ir, inst) === Effect.None && !mayPointOutside(ir, inst) && !staysWithItsUsers(ir, inst);
}

/** To index out of range is undefined even if nothing follows the pointer, and an InBounds chain promises not to. */
function mayPointOutside(ir: Module, inst: Inst): boolean {
  const op = ir.op(inst);
  if (op === Op.CopyObject || !basePointerOf(ir, inst)) return false;
  if (op !== Op.AccessChain && op !== Op.PtrAccessChain) return true;
  return isLogicalPointerType(ir, ir.type(inst)) && ir.args(inst, 1).some((id) => integerValue(ir, id) === undefined);
}

/** Whether its operands may be given other values in the components that nothing reads of its result. */
export function toleratesAnyOperands(ir: Module, inst: Inst): boolean {
  const claims = Obligation.OperandClaim | Obligation.ValueClaim;
  return effectOfOpcode(ir.op(inst)) !== Effect.Guarded && !(statedOn(ir, ir.id(inst)) & claims);
}

/** An image or a sampler is loaded and combined in the block that uses it. */
export function staysWithItsUsers(ir: Module, inst: Inst): boolean {
  const type = ir.type(inst);
  return isHandleType(ir, type) && (ir.op(inst) === Op.SampledImage || !isChoosableType(ir, type));
}

/** Whether a copy in a block that it dominates gives the same, and may stand where a phi may not carry its result. */
export function mayRepeat(ir: Module, inst: Inst): boolean {
  const op = ir.op(inst);
  if (isOpaque(ir, ir.id(inst))) return false;
  if (op === Op.Load) return storageOf(ir, ir.arg(inst, 0)) === StorageClass.UniformConstant && isPlainAccess(ir, inst);
  const makesReference = op === Op.SampledImage || op === Op.Image || op === Op.ImageTexelPointer;
  return makesReference || basePointerOf(ir, inst) !== 0 || feedsOnlyStores(ir, ir.id(inst));
}

export function mayPassThroughPhi(ir: Module, inst: Inst): boolean {
  return isChoosableType(ir, ir.type(inst)) && !feedsOnlyStores(ir, ir.id(inst));
}

export function mayPassThroughVariable(ir: Module, inst: Inst): boolean {
  const type = ir.type(inst);
  const hasLayout = (part: Id): boolean => hasStride(ir, part) || memberDecorationsOf(ir, part).length > 0;
  // After SPIR-V 1.4, Vulkan allows no explicit layout in a local variable.
  const isTypeAllowed = ir.version <= (Version.V1_4 as number) || !containsType(ir, type, hasLayout);
  return isPlainDataType(ir, type) && isTypeAllowed && !isOpaque(ir, ir.id(inst));
}

function feedsOnlyStores(ir: Module, value: Id): boolean {
  return (statedOn(ir, value) & Obligation.FeedsOnlyStores) !== 0;
}

/** Whether a load that follows a store, with no write between them, may take the stored value. */
export function mayForward(ir: Module, store: Inst): boolean {
  const value = ir.arg(store, 1);
  const storage = storageOf(ir, ir.arg(store, 0));
  if (ir.opOf(value) === Op.SampledImage) return false;
  // Only a kernel may store a rounded conversion in a local, and a kernel may use it anywhere.
  if (storage === StorageClass.Function) return !mustHappen(ir, store);
  return !feedsOnlyStores(ir, value) && isPlainAccess(ir, store) && isSureToBeWritten(ir, storage);
}

// An exported function may become part of any stage.
const stagesOf = perModule((ir) => ({
  mayHaveHelpers:
    hasCapability(ir, Capability.Linkage) || entryPointsOf(ir).some(({ model }) => model === ExecutionModel.Fragment),
}));

function isSureToBeWritten(ir: Module, storage: StorageClass): boolean {
  switch (storage) {
    // Under robust access a store is dropped if the bound range ends before it, and no module knows that range.
    case StorageClass.StorageBuffer:
    case StorageClass.Uniform:
    case StorageClass.Image:
    case StorageClass.AtomicCounter:
    case StorageClass.TileImageEXT:
    case StorageClass.TileAttachmentQCOM:
      return false;
    // The stores of a helper invocation have no effect.
    case StorageClass.PhysicalStorageBuffer:
      return !stagesOf(ir).mayHaveHelpers;
    default:
      return true;
  }
}

/** Whether it reads what another invocation may write at any time, so that a loop around it may be waiting for that. */
export function isPoll(ir: Module, inst: Inst): boolean {
  const op = ir.op(inst);
  const isCopy = op === Op.CopyMemory || op === Op.CopyMemorySized;
  if (op !== Op.Load && !isCopy && !readsTexels(op)) return false;
  if (obligationsOfAccess(ir, inst) & Obligation.Coherent) return true;
  const source = ir.arg(inst, isCopy ? 1 : 0);
  const storage = isPointerType(ir, ir.typeOf(source)) ? storageOf(ir, source) : undefined;
  // These are coherent without being told so.
  return storage === StorageClass.Workgroup || storage === StorageClass.TaskPayloadWorkgroupEXT;
}

/** Whether what it does, or may assume, depends on which invocations run it together. */
export function isConvergent(ir: Module, inst: Inst): boolean {
  if (statedOn(ir, ir.id(inst)) & Obligation.Convergent || usesChosenDescriptor(ir, inst)) return true;
  const effect = effectOf(ir, inst);
  if (effect === Effect.Derivative || effect === Effect.Subgroup) return true;
  const op = ir.op(inst);
  if (effect === Effect.Varying) return op === Op.ExtInst;
  const isPrivate =
    op === Op.Store || op === Op.CopyMemory || op === Op.ImageWrite || (op >= Op.LoopMerge && op <= Op.Unreachable);
  return effect === Effect.Observable && !isPrivate;
}

/** The index into an array of descriptors must be the same for all who use it together. */
function usesChosenDescriptor(ir: Module, inst: Inst): boolean {
  const op = ir.op(inst);
  if (op !== Op.Load && op !== Op.Store && op !== Op.ImageWrite && !readsTexels(op)) return false;
  const variable = declarationOf(ir, ir.arg(inst, 0));
  if (!isVariable(ir.opOf(variable)) || !isArrayType(ir, dataTypeOf(ir, variable))) return false;
  const storage = storageOf(ir, variable);
  return (
    storage === StorageClass.Uniform ||
    storage === StorageClass.StorageBuffer ||
    storage === StorageClass.UniformConstant
  );
}

/** The call, its function or a parameter, if that states something which a copy of the body would not. Or NO_INST. */
export function lostByInlining(ir: Module, call: Inst, parameters: readonly Id[]): Inst {
  const isLost = (parameter: Id, i: number): boolean => {
    const stated = statedOn(ir, parameter) & (Obligation.Volatile | Obligation.Coherent | Obligation.Opaque);
    return stated !== 0 && (stated & ~statedOn(ir, declarationOf(ir, ir.arg(call, i + 1)))) !== 0;
  };
  const bearer = [ir.id(call), ir.arg(call, 0)].find((id) => isOpaque(ir, id)) ?? parameters.find(isLost);
  return bearer ? ir.def(bearer) : NO_INST;
}

/** Whether a specialization constant decides, directly or through others, which parts of the module exist. */
export function selectsVariant(ir: Module, constant: Id): boolean {
  if (!hasCapability(ir, Capability.SpecConditionalINTEL)) return false;
  const reached = new Set([constant]);
  for (const id of reached) {
    for (const user of ir.users(id)) {
      if (isSpecConstant(ir.op(user))) reached.add(ir.id(user));
      else if (ir.functionOf(user) ? ir.op(user) === Op.ConditionalCopyObjectINTEL : !ir.id(user)) return true;
    }
  }
  return false;
}
