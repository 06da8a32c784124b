import { api } from '../../platform/client';

export const traces = api.debugger.traces[':traceId'];

/** The typed client wants lists that it may change. */
export function asBody<Value>(value: Value): Mutable<Value> {
  return value;
}

type Mutable<Value> = { -readonly [Key in keyof Value]: Mutable<Value[Key]> };
