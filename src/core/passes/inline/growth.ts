import type { CallGraph } from '../../analysis/call-graph';
import type { Func } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { MAX_GROWTH } from '../../base/limits';
import { Effect, effectOf } from '../../semantics/effects';
import { FunctionControl, Op } from '../../spirv/generated/enums';

/**
 * Sixty functions that each call the next twice would fill any memory. If inlining all calls would pass the limit on
 * growth, this gives the functions that are called more than once. Inlining the others at most moves code.
 */
export function oversizedCallees(ir: Module, graph: CallGraph): Set<Func> {
  const copies = new Map(graph.roots.map((func) => [func, 1]));
  const repeated = new Set<Func>();
  let growth = 0;
  for (const func of graph.bottomUp().reverse()) {
    const calls = ir.users(func).filter((user) => ir.op(user) === Op.FunctionCall);
    const isKept = (ir.literal(ir.def(func), 0) & FunctionControl.DontInline) !== 0;
    const count = isKept ? 1 : calls.reduce((sum, call) => sum + (copies.get(ir.functionOf(call)) ?? 0), 0);
    copies.set(func, count + (copies.get(func) ?? 0));
    if (calls.length > 1) repeated.add(func);
    if (count > 1) growth += (count - 1) * sizeOf(ir, func);
  }
  return growth > MAX_GROWTH ? repeated : new Set();
}

/** In instructions, of which a long one counts as several. Debug info must not change what is inlined. */
function sizeOf(ir: Module, func: Func): number {
  let size = 0;
  for (let inst = ir.def(func); inst !== ir.functionEnd(func); inst = ir.next(inst)) {
    if (effectOf(ir, inst) !== Effect.Debug) size += 1 + (ir.argCount(inst) >> 3);
  }
  return size;
}
