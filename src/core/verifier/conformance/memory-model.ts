import { integerValue } from '../../ir/constants';
import type { Id, Inst } from '../../ir/handles';
import { bitWidthOf, pointeeOf, storageClassOf } from '../../ir/types';
import {
  Capability,
  Kind,
  MemoryModel,
  MemorySemantics as Semantics,
  Op,
  Scope,
  StorageClass,
} from '../../spirv/generated/enums';
import { enumerantName, INSTRUCTIONS } from '../../spirv/grammar';
import { storageName } from '../utils/describe';
import { isConstant, type RuleTable } from '../utils/rules';
import type { Verification } from '../utils/verification';
import { ATOMICS, SCOPED_OPS } from '../well-formed/synchronization';

const ACQUIRES = Semantics.Acquire | Semantics.AcquireRelease;
const RELEASES = Semantics.Release | Semantics.AcquireRelease;
const ORDERS = ACQUIRES | RELEASES | Semantics.SequentiallyConsistent;
const VULKAN_MEMORY =
  Semantics.UniformMemory | Semantics.WorkgroupMemory | Semantics.ImageMemory | Semantics.OutputMemory;
const OF_VULKAN_MODEL = Semantics.OutputMemory | Semantics.MakeAvailable | Semantics.MakeVisible | Semantics.Volatile;

const NEVER_ATOMIC: readonly StorageClass[] = [
  StorageClass.UniformConstant,
  StorageClass.Input,
  StorageClass.Output,
  StorageClass.Private,
  StorageClass.PushConstant,
];

export function memoryScopeFault(check: Verification, id: Id): string | false {
  const { ir } = check;
  const type = ir.typeOf(id);
  if (ir.opOf(type) !== Op.TypeInt || bitWidthOf(ir, type) !== 32) return `the scope %${id} must be a 32-bit integer`;
  if (check.isShader && !isConstant(ir.opOf(id))) return `the scope %${id} must be a constant`;
  const scope: Scope | undefined = integerValue(ir, id);
  const hasModel = check.has(Capability.VulkanMemoryModel);
  if (scope === Scope.QueueFamily) return !hasModel && 'the QueueFamily scope needs the capability VulkanMemoryModel';
  if (scope === Scope.Device && hasModel && !check.has(Capability.VulkanMemoryModelDeviceScope))
    return 'the Device scope needs the capability VulkanMemoryModelDeviceScope';
  return check.isVulkan && scope === Scope.CrossDevice && 'Vulkan has no CrossDevice scope';
}

function executionScopeFault({ ir, isVulkan }: Verification, op: Op, id: Id): string | false {
  const scope: Scope | undefined = integerValue(ir, id);
  if (scope === undefined || scope > Scope.ShaderCallKHR || scope === Scope.Subgroup) return false;
  const isAllowed = op === Op.ControlBarrier && (scope === Scope.Workgroup || !isVulkan);
  return !isAllowed && `the execution scope cannot be ${enumerantName(Kind.Scope, scope)}`;
}

function semanticsFault(check: Verification, op: Op, id: Id, isUnequal: boolean): string | false {
  const bits = integerValue(check.ir, id);
  if (bits === undefined) return false;
  const order = bits & ORDERS;
  const hasModel = check.has(Capability.VulkanMemoryModel);
  if (order & (order - 1)) return 'the memory semantics name more than one order';
  if (bits & OF_VULKAN_MODEL && !hasModel) return 'these memory semantics need the capability VulkanMemoryModel';
  if (bits & Semantics.MakeAvailable && !(bits & RELEASES)) return 'MakeAvailable needs Release or AcquireRelease';
  if (bits & Semantics.MakeVisible && !(bits & ACQUIRES)) return 'MakeVisible needs Acquire or AcquireRelease';
  if (bits & Semantics.Volatile && !ATOMICS.includes(op)) return 'Volatile semantics are for atomics';
  if ((op === Op.AtomicLoad || isUnequal) && bits & RELEASES) return 'an atomic that only reads cannot release';
  if (op === Op.AtomicStore && bits & ACQUIRES) return 'an atomic store cannot acquire';
  if (!check.isVulkan && !hasModel) return false;
  if (bits & Semantics.SequentiallyConsistent) return 'Vulkan has no SequentiallyConsistent';
  if (op === Op.MemoryBarrier && !order) return 'in Vulkan, a memory barrier needs an order';
  return (
    !check.options.skipLateVulkanRules &&
    (order === 0) !== ((bits & VULKAN_MEMORY) === 0) &&
    'in Vulkan, memory semantics name both an order and a storage class, or neither'
  );
}

function scopesAndSemanticsFault(check: Verification, inst: Inst): string | false {
  const { ir } = check;
  const op = ir.op(inst);
  const hasExecutionScope = op !== Op.MemoryBarrier && !ATOMICS.includes(op);
  for (const [index, { kind }] of INSTRUCTIONS.get(op)!.operands.entries()) {
    const id = ir.arg(inst, index);
    const fault =
      kind === Kind.IdScope
        ? index === 0 && hasExecutionScope
          ? executionScopeFault(check, op, id)
          : memoryScopeFault(check, id)
        : kind === Kind.IdMemorySemantics && semanticsFault(check, op, id, index === 3);
    if (fault) return fault;
  }
  return false;
}

function atomicFault(check: Verification, inst: Inst): string | false {
  const { ir } = check;
  const op = ir.op(inst);
  const pointer = ir.typeOf(ir.arg(inst, 0));
  const storage = storageClassOf(ir, pointer);
  if (NEVER_ATOMIC.includes(storage) || (storage === StorageClass.Function && check.isShader))
    return `an atomic cannot work on ${storageName(storage)} storage`;
  const type = pointeeOf(ir, pointer);
  if (ir.opOf(type) === Op.TypeFloat && op > Op.AtomicExchange && op <= Op.AtomicXor)
    return 'this atomic is for integers';
  if (ir.opOf(type) !== Op.TypeInt) return false;
  if (op > Op.AtomicXor) return 'this atomic is for floats';
  return (
    bitWidthOf(ir, type) === 64 &&
    !check.has(Capability.Int64Atomics) &&
    'a 64-bit atomic needs the capability Int64Atomics'
  );
}

function modelFault(check: Verification, inst: Inst): string | false {
  return (
    check.has(Capability.VulkanMemoryModel) &&
    check.ir.literal(inst, 1) < (MemoryModel.Vulkan as number) &&
    'the capability VulkanMemoryModel needs the Vulkan memory model'
  );
}

export const MEMORY_MODEL_RULES: RuleTable = [
  [[Op.MemoryModel], modelFault],
  [SCOPED_OPS, scopesAndSemanticsFault],
  [ATOMICS, atomicFault],
];
