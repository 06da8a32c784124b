import { NO_ID, NO_INST, type Func, type Id, type Inst } from '../ir/handles';
import type { Module } from '../ir/module';
import { mustHappen } from '../semantics/accesses';
import { Effect, effectOf } from '../semantics/effects';
import { Op } from '../spirv/generated/enums';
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
  /** A use that is none of these, such as a call or a volatile load; NO_INST if there is none. */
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
    obstacle: NO_INST,
  };
  addUsesOf(ir, variable, found);
  for (const chain of found.chains) addUsesOf(ir, ir.id(chain), found);
  return found;
}

function addUsesOf(ir: Module, pointer: Id, found: VariableAccesses): void {
  const isWhole = pointer === found.variable;
  for (const use of ir.uses(pointer)) {
    const user = ir.user(use);
    const op = ir.op(user);
    if (op === Op.EntryPoint) continue;
    if (ir.argIndex(use) !== 0) found.obstacle = user;
    else if (isPlainAccessChain(op) || op === Op.CopyObject) found.chains.push(user);
    else if ((op !== Op.Load && op !== Op.Store) || mustHappen(ir, user)) found.obstacle = user;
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
