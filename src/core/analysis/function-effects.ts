import type { Func, Inst } from '../ir/handles';
import type { Module } from '../ir/module';
import { mustHappen } from '../semantics/accesses';
import { Effect, effectOf } from '../semantics/effects';
import { isPoll } from '../semantics/obligations';
import { rootOf, writeTargetOf } from '../semantics/pointers';
import { isOpaque } from '../semantics/stated';
import { Op } from '../spirv/generated/enums';
import { isBranch, isMerge, isReturn, isVariable } from '../spirv/opcodes';
import { CallGraph } from './call-graph';

/** The called functions that do nothing for their caller but give a result. */
export function silentFunctionsOf(ir: Module): Set<Func> {
  const silent = new Set<Func>();
  const isSilent = (inst: Inst): boolean => {
    const op = ir.op(inst);
    if (op === Op.FunctionCall) return silent.has(ir.arg(inst, 0));
    if (isBranch(op) || isMerge(op) || isReturn(op) || op === Op.Unreachable) return true;
    // The caller may be waiting for another invocation.
    if (isPoll(ir, inst)) return false;
    const target = writeTargetOf(ir, inst);
    if (!target) return effectOf(ir, inst) !== Effect.Observable;
    const root = ir.def(rootOf(ir, target));
    return isVariable(ir.op(root)) && ir.functionOf(root) !== 0 && !mustHappen(ir, inst);
  };
  for (const func of new CallGraph(ir).bottomUp()) {
    if (!ir.entryBlock(func) || isOpaque(ir, func) || !ir.hasUsers(func, (user) => ir.op(user) === Op.FunctionCall))
      continue;
    if (ir.blocks(func).every((block) => ir.body(block).every(isSilent))) silent.add(func);
  }
  return silent;
}
