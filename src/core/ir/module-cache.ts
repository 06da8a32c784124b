// Where analyses are kept. They differ only in what makes a result expire.
import { NO_ID, type Func } from './handles';
import type { Module } from './module';

const caches: WeakMap<Module, unknown>[] = [];

/** Computes once for each result of another analysis, and so expires with that. */
export function derived<Source extends object, Value, Context = void>(
  compute: (source: Source, context: Context) => Value,
  cache = new WeakMap<Source, Value>(),
): (source: Source, context: Context) => Value {
  return (source, context) => {
    let value = cache.get(source);
    if (value === undefined) cache.set(source, (value = compute(source, context)));
    return value;
  };
}

/** Computes once for each module, and again after its ids are renumbered. For what no pass can make untrue. */
export function perModule<Value>(compute: (ir: Module) => Value): (ir: Module) => Value {
  const cache = new WeakMap<Module, Value>();
  caches.push(cache);
  return derived(compute, cache);
}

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
  for (const cache of caches) cache.delete(ir);
}
