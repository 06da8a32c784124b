import type { Module } from './module';

const caches: WeakMap<Module, unknown>[] = [];

/** A function that computes something once for each module, and again after the module's ids are renumbered. */
export function perModule<Value extends object>(compute: (ir: Module) => Value): (ir: Module) => Value {
  const cache = new WeakMap<Module, Value>();
  caches.push(cache);
  return (ir) => {
    let value = cache.get(ir);
    if (!value) cache.set(ir, (value = compute(ir)));
    return value;
  };
}

export function forgetCached(ir: Module): void {
  for (const cache of caches) cache.delete(ir);
}
