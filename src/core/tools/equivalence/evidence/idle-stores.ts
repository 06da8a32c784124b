// Stores that the code alone shows to do nothing. Like `liveCodeOf`, this uses none of the optimizer's analyses.
import { branchTargets } from '../../../analysis/cfg';
import { UNSEEN_STORAGE } from '../../../exec/shader/shader';
import { integerValue } from '../../../ir/constants';
import type { Id, Inst } from '../../../ir/handles';
import type { Module } from '../../../ir/module';
import { isPointerType } from '../../../ir/types';
import { Effect, effectOf } from '../../../semantics/effects';
import { basePointerOf, storageOf } from '../../../semantics/pointers';
import { Op, StorageClass } from '../../../spirv/generated/enums';
import { isMerge, isPlainAccessChain, isTerminator } from '../../../spirv/opcodes';

/** The root of a pointer, and the indices from there. */
function pathOf(ir: Module, pointer: Id): Id[] {
  const path = [pointer];
  while (isPlainAccessChain(ir.opOf(path[0]))) path.splice(0, 1, ...ir.args(ir.def(path[0])));
  return path;
}

/** Whether on every way from a store its target is written again, or goes away, before anything may read it. */
export function isOverwritten(ir: Module, store: Inst, mayRead: (inst: Inst) => boolean): boolean {
  const target = pathOf(ir, ir.arg(store, 0));
  const storage = storageOf(ir, target[0]);
  const covers = (id: Id, i: number): boolean =>
    id === target[i] || (i < target.length && integerValue(ir, id) === (integerValue(ir, target[i]) ?? NaN));
  const mayOverlap = (id: Id, i: number): boolean =>
    i >= target.length || covers(id, i) || (i > 0 && [id, target[i]].some((at) => integerValue(ir, at) === undefined));
  const isCalled = ir.users(ir.functionOf(store)).some((user) => ir.op(user) === Op.FunctionCall);
  /** Whether other code, or the world outside, gets to see the memory there. */
  const exposes = (inst: Inst, op = ir.op(inst)): boolean => {
    if (storage === StorageClass.Function && ir.opOf(target[0]) === Op.Variable) return false;
    if (UNSEEN_STORAGE.includes(storage)) return op === Op.FunctionCall || (isCalled && isTerminator(op));
    const discards = storage === StorageClass.Output && (op === Op.Kill || op === Op.TerminateInvocation);
    return !discards && effectOf(ir, inst) === Effect.Observable;
  };
  const reads = (inst: Inst): boolean =>
    exposes(inst) ||
    (!basePointerOf(ir, inst) &&
      ir.idArgs(inst).some((id) => isPointerType(ir, ir.typeOf(id)) && pathOf(ir, id).every(mayOverlap)));
  const ahead = new Set([ir.next(store)]);
  for (const inst of ahead) {
    const op = ir.op(inst);
    if (op === Op.Store && pathOf(ir, ir.arg(inst, 0)).every(covers)) continue;
    const targets = branchTargets(ir, inst);
    const isPassive = targets.length > 0 || op === Op.Store || op === Op.Label || isMerge(op) || ir.isDebugInfo(inst);
    if (!isPassive && mayRead(inst) && reads(inst)) return false;
    for (const next of isTerminator(op) ? targets.map((block) => ir.def(block)) : [ir.next(inst)]) ahead.add(next);
  }
  return true;
}

/** Whether it stores what is undefined, or what was just loaded from there. */
export function storesNothingNew(ir: Module, store: Inst): boolean {
  const [pointer, value] = ir.args(store);
  const def = ir.def(value);
  if (ir.op(def) === Op.CompositeConstruct) return ir.args(def).every((part) => ir.opOf(part) === Op.Undef);
  if (ir.op(def) !== Op.Load || ir.arg(def, 0) !== pointer) return ir.op(def) === Op.Undef;
  let at = ir.previous(store);
  while (at !== def && ir.op(at) !== Op.Label && effectOf(ir, at) !== Effect.Observable) at = ir.previous(at);
  return at === def;
}
