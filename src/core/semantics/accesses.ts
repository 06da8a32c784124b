import { integerValue } from '../ir/constants';
import type { Inst } from '../ir/handles';
import type { Module } from '../ir/module';
import { MemorySemantics, Op } from '../spirv/generated/enums';
import { Obligation } from './obligation';
import { isDescriptorLoad, mayReach } from './origins';
import { statedByImageOperands, statedByMemoryOperands } from './stated';

export const MUST_HAPPEN = Obligation.Volatile | Obligation.Publishes | Obligation.Opaque;

/** All that is stated about a load, a store, a copy or an image instruction: by its operands, and by its memory. */
export function obligationsOfAccess(ir: Module, access: Inst): Obligation {
  const reached = mayReach(ir, ir.arg(access, 0));
  switch (ir.op(access)) {
    case Op.Load:
      return statedByMemoryOperands(ir, access) | (reached && isDescriptorLoad(ir, access) ? Obligation.None : reached);
    case Op.Store:
      return statedByMemoryOperands(ir, access) | reached;
    case Op.CopyMemory:
    case Op.CopyMemorySized:
      return statedByMemoryOperands(ir, access) | reached | mayReach(ir, ir.arg(access, 1));
    default:
      return statedByImageOperands(ir, access) | reached;
  }
}

export function isVolatileAccess(ir: Module, access: Inst): boolean {
  return (obligationsOfAccess(ir, access) & Obligation.Volatile) !== 0;
}

/** Whether an access is made as it is written, even if no code reads its result or what it writes. */
export function mustHappen(ir: Module, access: Inst): boolean {
  return (obligationsOfAccess(ir, access) & MUST_HAPPEN) !== 0;
}

/** Whether an access only moves a value, so that another access, or several, can do its work. */
export function isPlainAccess(ir: Module, access: Inst): boolean {
  return (obligationsOfAccess(ir, access) & ~(Obligation.AddressClaim | Obligation.Aliased)) === 0;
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
  if (ir.op(inst) !== Op.AtomicStore || mayReach(ir, ir.arg(inst, 0)) & MUST_HAPPEN) return false;
  return ((integerValue(ir, ir.arg(inst, 2)) ?? ORDERING) & ORDERING) === 0;
}
