import { NO_ID, NO_INST, type Func, type Id, type Inst, type Use } from '../ir/handles';
import type { Module } from '../ir/module';
import { pointeeOf } from '../ir/types';
import { mustHappen } from '../semantics/accesses';
import { codeOf, glsl, isInterpolation } from '../semantics/codes';
import { Effect, effectOf } from '../semantics/effects';
import { Glsl, Op } from '../spirv/generated/enums';
import { isPlainAccessChain, isVariable } from '../spirv/opcodes';

/** All that is done with a variable. The lists are in no particular order. */
export interface VariableAccesses {
  readonly variable: Id;
  /** Of the whole variable, through the variable itself. */
  readonly loads: Inst[];
  readonly stores: Inst[];
  /** The access chains and copies of its pointer, each after its base. */
  readonly chains: Inst[];
  /** Through one of `chains`. */
  readonly partialLoads: Inst[];
  readonly partialStores: Inst[];
  /** The uses that are none of these, such as a call or a volatile load. */
  readonly others: Use[];
  /** The user of one of `others`; NO_INST if there is none. */
  obstacle: Inst;
}

export function accessesOf(ir: Module, variable: Id): VariableAccesses {
  const found: VariableAccesses = {
    variable,
    loads: [],
    stores: [],
    chains: [],
    partialLoads: [],
    partialStores: [],
    others: [],
    obstacle: NO_INST,
  };
  addUsesOf(ir, variable, found);
  for (const chain of found.chains) addUsesOf(ir, ir.id(chain), found);
  if (found.others.length > 0) found.obstacle = ir.user(found.others.at(-1)!);
  return found;
}

function addUsesOf(ir: Module, pointer: Id, found: VariableAccesses): void {
  const isWhole = pointer === found.variable;
  for (const use of ir.uses(pointer)) {
    const user = ir.user(use);
    const op = ir.op(user);
    if (op === Op.EntryPoint) continue;
    if (ir.argIndex(use) !== 0) found.others.push(use);
    else if (isPlainAccessChain(op) || op === Op.CopyObject) found.chains.push(user);
    else if ((op !== Op.Load && op !== Op.Store) || mustHappen(ir, user)) found.others.push(use);
    else if (op === Op.Load) (isWhole ? found.loads : found.partialLoads).push(user);
    else (isWhole ? found.stores : found.partialStores).push(user);
  }
}

/** The value that an OpVariable starts with, or NO_ID. */
export function initializerOf(ir: Module, variable: Id): Id {
  const def = ir.def(variable);
  return ir.argCount(def) > 1 ? ir.arg(def, 1) : NO_ID;
}

/** The OpVariable results of a function with a body. Untyped variables are left out. */
export function localVariablesOf(ir: Module, func: Func): Id[] {
  const variables: Id[] = [];
  const end = afterVariables(ir, func);
  for (let inst = ir.def(ir.entryBlock(func)); inst !== end; inst = ir.next(inst)) {
    if (ir.op(inst) === Op.Variable) variables.push(ir.id(inst));
  }
  return variables;
}

/** The place to insert before in order to follow a function's last variable. It takes time to find: keep it. */
export function afterVariables(ir: Module, func: Func): Inst {
  let last = ir.def(ir.entryBlock(func));
  for (let inst = ir.next(last); ; inst = ir.next(inst)) {
    if (isVariable(ir.op(inst))) last = inst;
    else if (effectOf(ir, inst) !== Effect.Debug) return ir.next(last);
  }
}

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
  found.obstacle = NO_INST;
  for (const use of found.others) {
    const user = ir.user(use);
    const code = codeOf(ir, user);
    if (isPlainCopy(ir, user)) (ir.argIndex(use) === 0 ? found.otherWrites : found.otherReads).push(user);
    else if (isInterpolation(ir, user)) found.otherReads.push(user);
    else if (code === glsl(Glsl.Modf) || code === glsl(Glsl.Frexp)) found.otherWrites.push(user);
    else found.obstacle = user;
  }
  return found;
}

function isPlainCopy(ir: Module, inst: Inst): boolean {
  if (ir.op(inst) !== Op.CopyMemory || ir.argCount(inst) > 2 || mustHappen(ir, inst)) return false;
  const [target, source] = ir.args(inst).map((pointer) => pointeeOf(ir, ir.typeOf(pointer)));
  return target === source;
}

export function readsOf({ loads, partialLoads, otherReads }: ConfinedAccesses): Inst[] {
  return [...loads, ...partialLoads, ...otherReads];
}

export function writesOf({ stores, partialStores, otherWrites }: ConfinedAccesses): Inst[] {
  return [...stores, ...partialStores, ...otherWrites];
}
