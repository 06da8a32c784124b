import type { Id, Inst } from '../../ir/handles';
import { storageClassOf } from '../../ir/types';
import { Kind, MemoryAccess, Op, StorageClass } from '../../spirv/generated/enums';
import { enumerantsIn, INSTRUCTIONS } from '../../spirv/grammar';
import { storageName } from '../utils/describe';
import type { RuleTable } from '../utils/rules';
import type { Verification } from '../utils/verification';
import { memoryScopeFault } from './memory-model';

/** No other invocation sees these, or none writes them. */
const UNSHARED: ReadonlySet<StorageClass> = new Set([
  StorageClass.UniformConstant,
  StorageClass.Input,
  StorageClass.Output,
  StorageClass.Private,
  StorageClass.Function,
  StorageClass.PushConstant,
]);

function operandsFault(check: Verification, inst: Inst): string | false | undefined {
  const { ir } = check;
  const op = ir.op(inst);
  let index = INSTRUCTIONS.get(op)!.requiredIds;
  const isCopy = op !== Op.Load && op !== Op.Store;
  for (let isFirst = true; index < ir.argCount(inst); isFirst = false) {
    const mask = ir.literal(inst, index++);
    const parameters = new Map<MemoryAccess, Id>();
    for (const entry of enumerantsIn(Kind.MemoryAccess, mask)) {
      if (!entry) return undefined;
      parameters.set(entry.value, ir.arg(inst, index));
      index += entry.operands.length;
    }
    // The first mask of a copy is for its target, and for its source too unless a second follows.
    const writes = isFirst && op !== Op.Load;
    const reads = op === Op.Load || (isCopy && index >= ir.argCount(inst));
    for (const [operand, parameter] of parameters) {
      const suitsDirection = operand === MemoryAccess.MakePointerVisible ? reads : writes;
      const fault = operandFault(check, mask, operand, parameter, suitsDirection);
      if (fault) return fault;
    }
    const unshared = (isCopy ? [0, 1] : [0])
      .map((at) => storageClassOf(ir, ir.typeOf(ir.arg(inst, at))))
      .find((storage) => UNSHARED.has(storage));
    if (mask & MemoryAccess.NonPrivatePointer && unshared !== undefined)
      return `NonPrivatePointer is not for ${storageName(unshared)} storage`;
  }
  return undefined;
}

function operandFault(
  check: Verification,
  mask: number,
  operand: MemoryAccess,
  parameter: Id,
  suitsDirection: boolean,
): string | false | undefined {
  if (operand === MemoryAccess.Aligned)
    return (
      (parameter === 0 || (parameter & (parameter - 1)) !== 0) && `the alignment ${parameter} is not a power of two`
    );
  if (operand !== MemoryAccess.MakePointerAvailable && operand !== MemoryAccess.MakePointerVisible) return false;
  const [name, use] =
    operand === MemoryAccess.MakePointerVisible ? ['MakePointerVisible', 'read'] : ['MakePointerAvailable', 'written'];
  if (!suitsDirection) return `${name} is for a pointer that is ${use}`;
  return mask & MemoryAccess.NonPrivatePointer ? memoryScopeFault(check, parameter) : `${name} needs NonPrivatePointer`;
}

export const MEMORY_OPERAND_RULES: RuleTable = [
  [[Op.Load, Op.Store, Op.CopyMemory, Op.CopyMemorySized], operandsFault],
];
