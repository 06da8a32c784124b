import { accessesOf, type VariableAccesses } from '../../analysis/variable-accesses';
import { SetKind } from '../../ir/extended-sets';
import { NO_INST, type Id, type Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { pointeeOf } from '../../ir/types';
import { mustHappen } from '../../semantics/accesses';
import { Glsl, Op } from '../../spirv/generated/enums';
import { isPlainAccessChain } from '../../spirv/opcodes';

/**
 * The accesses to a variable, where a copy or a second result such as Modf's is no obstacle. Without an obstacle no
 * pointer into the variable is kept anywhere, and each access touches only what its pointer points to.
 */
export interface ConfinedAccesses extends VariableAccesses {
  /** OpCopyMemory out of the variable or a part of it, and interpolations, which only HLSL compilers apply to locals. */
  readonly otherReads: Inst[];
  readonly otherWrites: Inst[];
}

export function confinedAccessesOf(ir: Module, variable: Id): ConfinedAccesses {
  const found: ConfinedAccesses = Object.assign(accessesOf(ir, variable), { otherReads: [], otherWrites: [] });
  if (!found.obstacle) return found;
  found.obstacle = NO_INST;
  for (const pointer of [variable, ...found.chains.map((chain) => ir.id(chain))]) {
    for (const use of ir.uses(pointer)) {
      const user = ir.user(use);
      const index = ir.argIndex(use);
      if (isPlainCopy(ir, user)) (index === 0 ? found.otherWrites : found.otherReads).push(user);
      else if (isInterpolation(ir, user)) found.otherReads.push(user);
      else if (isGlsl(ir, user, Glsl.Modf, Glsl.Frexp)) found.otherWrites.push(user);
      else if (!isPlainUse(ir, user, index)) found.obstacle = user;
    }
  }
  return found;
}

function isGlsl(ir: Module, inst: Inst, ...which: Glsl[]): boolean {
  return ir.op(inst) === Op.ExtInst && ir.setKind(inst) === SetKind.Glsl && which.includes(ir.literal(inst, 1));
}

export function isInterpolation(ir: Module, inst: Inst): boolean {
  return isGlsl(ir, inst, Glsl.InterpolateAtCentroid, Glsl.InterpolateAtSample, Glsl.InterpolateAtOffset);
}

function isPlainCopy(ir: Module, inst: Inst): boolean {
  if (ir.op(inst) !== Op.CopyMemory || ir.argCount(inst) > 2 || mustHappen(ir, inst)) return false;
  const [target, source] = ir.args(inst).map((pointer) => pointeeOf(ir, ir.typeOf(pointer)));
  return target === source;
}

function isPlainUse(ir: Module, user: Inst, index: number): boolean {
  const op = ir.op(user);
  if (op === Op.EntryPoint) return true;
  if (op === Op.Load || op === Op.Store) return index === 0 && !mustHappen(ir, user);
  return index === 0 && (isPlainAccessChain(op) || op === Op.CopyObject);
}

export function readsOf({ loads, partialLoads, otherReads }: ConfinedAccesses): Inst[] {
  return [...loads, ...partialLoads, ...otherReads];
}

export function writesOf({ stores, partialStores, otherWrites }: ConfinedAccesses): Inst[] {
  return [...stores, ...partialStores, ...otherWrites];
}
