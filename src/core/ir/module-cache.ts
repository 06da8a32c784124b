// Where analyses are kept. They differ only in what makes a result expire.
import { NO_ID, type Func } from './handles';
import type { Module } from './module';

/** A module, or the result of an analysis. In a WeakMap, what is derived from it would outlive young collections. */
export interface Cached {
  readonly cache: unknown[];
}

let slotCount = 0;

/** Computes once for each source, and so expires with that. */
export function derived<Source extends Cached, Value, Context = void>(
  compute: (source: Source, context: Context) => Value,
): (source: Source, context: Context) => Value {
  const slot = slotCount++;
  return (source, context) => (source.cache[slot] ??= compute(source, context)) as Value;
}

/** Computes once for each module, and again after its ids are renumbered. For what no pass can make untrue. */
export const perModule: <Value>(compute: (ir: Module) => Value) => (ir: Module) => Value = derived;

/** Computes for a function, or by default for the module, and again after an edit that changes its revision. */
export function perRevision<Value>(
  revisionOf: (ir: Module, func: Func) => number | string,
  compute: (ir: Module, func: Func) => Value,
): (ir: Module, func?: Func) => Value {
  const entriesOf = perModule(() => new Map<Func, { revision: number | string; value: Value }>());
  return (ir, func = NO_ID) => {
    const entries = entriesOf(ir);
    const revision = revisionOf(ir, func);
    let entry = entries.get(func);
    if (entry?.revision !== revision) entries.set(func, (entry = { revision, value: compute(ir, func) }));
    return entry.value;
  };
}

export function forgetCached(ir: Module): void {
  ir.cache.length = 0;
}
