import { append } from '../base/maps';
import { isExported } from '../ir/entry-points';
import type { Func, Inst } from '../ir/handles';
import type { Module } from '../ir/module';
import { isOpaque } from '../semantics/stated';
import { Op } from '../spirv/generated/enums';

/** Which function calls which, at one moment. Naming a function in any other way counts as calling it. */
export class CallGraph {
  /** Entry points, exported functions, and functions that a global instruction or an opaque decoration may need. */
  readonly roots: Func[] = [];
  private readonly calleesOf = new Map<Func, Set<Func>>();

  constructor(ir: Module) {
    const functions = ir.functions();
    for (const func of functions) this.calleesOf.set(func, new Set());
    for (const func of functions) {
      const callers = ir.users(func).map((user) => ir.functionOf(user));
      for (const caller of callers) this.calleesOf.get(caller)?.add(func);
      if (callers.some((caller) => !caller) || isExported(ir, func) || isOpaque(ir, func)) this.roots.push(func);
    }
  }

  callees(func: Func): ReadonlySet<Func> {
    return this.calleesOf.get(func) ?? new Set();
  }

  /** The given functions and all that they call, each after its callees unless they are recursive. */
  bottomUp(from: readonly Func[] = this.roots): Func[] {
    const order: Func[] = [];
    const seen = new Set<Func>();
    const stack = from.map((func) => ({ func, isDone: false })).reverse();
    for (let top = stack.pop(); top; top = stack.pop()) {
      if (top.isDone) order.push(top.func);
      if (seen.has(top.func)) continue;
      seen.add(top.func);
      stack.push({ func: top.func, isDone: true });
      for (const func of this.callees(top.func)) if (!seen.has(func)) stack.push({ func, isDone: false });
    }
    return order;
  }

  /** By caller, the callees that close a cycle, among the given functions and all that they call. */
  recursions(from?: readonly Func[]): Map<Func, Func[]> {
    const closing = new Map<Func, Func[]>();
    const done = new Set<Func>();
    for (const func of this.bottomUp(from)) {
      for (const callee of this.callees(func)) if (!done.has(callee)) append(closing, func, callee);
      done.add(func);
    }
    return closing;
  }
}

export function callsOf(ir: Module, func: Func): Inst[] {
  return ir.users(func).filter((user) => ir.op(user) === Op.FunctionCall);
}
