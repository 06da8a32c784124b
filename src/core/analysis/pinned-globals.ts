import { hasCapability } from '../ir/capabilities';
import { decorationValue, hasDecoration, memberDecorationsOf } from '../ir/decorations';
import { isExported } from '../ir/entry-points';
import type { Id, Inst } from '../ir/handles';
import type { Module } from '../ir/module';
import { Obligation } from '../semantics/obligation';
import { mayReach } from '../semantics/origins';
import { dataTypeOf, storageOf, withoutArrays } from '../semantics/pointers';
import { isOpaque, statedInType, statedOn } from '../semantics/stated';
import { BuiltIn, Capability, Decoration, Op, StorageClass } from '../spirv/generated/enums';
import { isExtInst, isSpecConstant, isVariable } from '../spirv/opcodes';

/** What the user asked every pass to leave alone. */
export interface PreserveOptions {
  readonly preserveBindings?: boolean;
  readonly preserveSpecConstants?: boolean;
  readonly preserveInterface?: boolean;
}

/** Whether a global means something to the world outside even if no code uses it. */
export function isPinned(ir: Module, inst: Inst, options: PreserveOptions): boolean {
  const op = ir.op(inst);
  const id = ir.id(inst);
  if (!id) return op !== Op.TypeForwardPointer && op !== Op.Line && op !== Op.NoLine;
  if (isExtInst(op)) return !ir.isDebugInfo(inst);
  if (isOpaque(ir, id)) return true;
  if (isVariable(op)) return isPinnedVariable(ir, id, options);
  if (options.preserveSpecConstants && isSpecConstant(op)) return true;
  return decorationValue(ir, id, Decoration.BuiltIn) === BuiltIn.WorkgroupSize;
}

function isPinnedVariable(ir: Module, variable: Id, options: PreserveOptions): boolean {
  if (isExported(ir, variable) || mayReach(ir, variable) & Obligation.Opaque) return true;
  if (options.preserveBindings && hasDecoration(ir, variable, Decoration.Binding)) return true;
  const isListed = ir.hasUsers(variable, (user) => ir.op(user) === Op.EntryPoint);
  if (isListed && options.preserveInterface) return true;
  switch (storageOf(ir, variable)) {
    case StorageClass.Input:
      return isListed && actsUnused(ir, variable);
    // The next stage may declare the matching input.
    case StorageClass.Output:
    case StorageClass.TaskPayloadWorkgroupEXT:
    case StorageClass.NodePayloadAMDX:
      return isListed;
    // OpTraceNV and OpExecuteCallableNV name their data by location, not by id.
    case StorageClass.RayPayloadKHR:
    case StorageClass.CallableDataKHR:
    case StorageClass.IncomingRayPayloadKHR:
    case StorageClass.IncomingCallableDataKHR:
      return hasCapability(ir, Capability.RayTracingNV);
    default:
      return false;
  }
}

/** Whether to list it is enough to turn on sample shading, a passthrough or a capture. */
export function actsUnused(ir: Module, variable: Id): boolean {
  const type = dataTypeOf(ir, variable);
  if ((statedOn(ir, variable) | statedInType(ir, type)) & (Obligation.ActsUnused | Obligation.Opaque)) return true;
  const builtIns = memberDecorationsOf(ir, withoutArrays(ir, type))
    .filter(({ decoration }) => decoration === Decoration.BuiltIn)
    .map(({ parameters }) => parameters[0]);
  return [decorationValue(ir, variable, Decoration.BuiltIn), ...builtIns].some(
    (builtIn) => builtIn === BuiltIn.SampleId || builtIn === BuiltIn.SamplePosition,
  );
}
