import { hasCapability } from '../ir/capabilities';
import { decorationValue, hasDecoration } from '../ir/decorations';
import { isExported } from '../ir/entry-points';
import type { Id, Inst } from '../ir/handles';
import type { Module } from '../ir/module';
import type { PreserveOptions } from '../passes/pass';
import { BuiltIn, Capability, Decoration, Op, StorageClass } from '../spirv/generated/enums';
import { isExtInst, isSpecConstant, isVariable } from '../spirv/opcodes';
import { storageOf } from './memory';

/** Whether a global means something to the world outside even if no code uses it. */
export function isPinned(ir: Module, inst: Inst, options: PreserveOptions): boolean {
  const op = ir.op(inst);
  const id = ir.id(inst);
  if (!id) return op !== Op.TypeForwardPointer && op !== Op.Line && op !== Op.NoLine;
  if (isExtInst(op)) return !ir.isDebugInfo(inst);
  if (isVariable(op)) return isPinnedVariable(ir, id, options);
  if (options.preserveSpecConstants && isSpecConstant(op)) return true;
  return decorationValue(ir, id, Decoration.BuiltIn) === BuiltIn.WorkgroupSize;
}

function isPinnedVariable(ir: Module, variable: Id, options: PreserveOptions): boolean {
  if (isExported(ir, variable)) return true;
  if (options.preserveBindings && hasDecoration(ir, variable, Decoration.Binding)) return true;
  const isListed = ir.hasUsers(variable, (user) => ir.op(user) === Op.EntryPoint);
  if (isListed && options.preserveInterface) return true;
  switch (storageOf(ir, variable)) {
    case StorageClass.Input:
      return isListed && forcesSampleShading(ir, variable);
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

function forcesSampleShading(ir: Module, input: Id): boolean {
  const builtIn = decorationValue(ir, input, Decoration.BuiltIn);
  return (
    builtIn === BuiltIn.SampleId || builtIn === BuiltIn.SamplePosition || hasDecoration(ir, input, Decoration.Sample)
  );
}
