import { lastAtMost } from '../../base/columns';
import { append } from '../../base/maps';
import type { Call, FunctionFlow } from './function-flow';
import type { Entry } from './module-flow';
import type { Value } from './values';

/** A function as one chain of calls reaches it. */
export interface Context {
  readonly flow: FunctionFlow;
  /** Where its values and its blocks start, in tables over all contexts. */
  readonly firstValue: number;
  readonly firstBlock: number;
  /** By the function's calls. */
  readonly callees: Context[];
  readonly callers: { readonly context: Context; readonly call: Call }[];
}

export interface Occurrence {
  readonly context: Context;
  readonly value: Value;
}

/** Calls can multiply code exponentially. Past this many values beyond the functions' own, calls share a context. */
const MAX_COPIED_VALUES = 1_000_000;

/** Gives each call its own copy of what is known about the callee, as if everything were inlined. */
export class Contexts {
  /** The entry point's first. */
  readonly all: Context[] = [];
  valueCount = 0;
  blockCount = 0;
  areShared = false;
  private readonly byFunction = new Map<FunctionFlow, Context[]>();
  private readonly firstValues: number[] = [];

  constructor(entry: Entry) {
    let copied = 0;
    this.add(entry.functions[0]);
    for (const context of this.all) {
      for (const call of context.flow.calls) {
        let callee = this.of(call.callee).at(-1);
        if (callee) copied += call.callee.values.length;
        if (callee && copied > MAX_COPIED_VALUES) this.areShared = true;
        else callee = this.add(call.callee);
        context.callees.push(callee);
        callee.callers.push({ context, call });
      }
    }
  }

  of(flow: FunctionFlow): readonly Context[] {
    return this.byFunction.get(flow) ?? [];
  }

  /** The inverse of `firstValue + index`. */
  occurrence(state: number): Occurrence {
    const context = this.all[lastAtMost(this.firstValues, state)];
    return { context, value: context.flow.values[state - context.firstValue] };
  }

  private add(flow: FunctionFlow): Context {
    const context = { flow, firstValue: this.valueCount, firstBlock: this.blockCount, callees: [], callers: [] };
    this.firstValues.push(this.valueCount);
    this.valueCount += flow.values.length;
    this.blockCount += flow.graph.size;
    this.all.push(context);
    append(this.byFunction, flow, context);
    return context;
  }
}
