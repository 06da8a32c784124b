import type { ActivityEvent } from '../../main/api/activities';
import { api } from '../api/client';

export const traces = api.debugger.traces[':traceId'];

/** Ends the work on the host too, however early it is aborted. Throws if the work fails. */
export async function* ownEventsOf<Own extends { readonly type: string }>(
  events: AsyncIterable<ActivityEvent<Own>>,
  signal: AbortSignal,
): AsyncGenerator<Own> {
  for await (const event of events) {
    const common = event as ActivityEvent<never>;
    if (common.type === 'started') {
      const cancel = (): void => void api.runs[':runId'].cancel.$post({ param: { runId: common.runId } });
      if (signal.aborted) cancel();
      else signal.addEventListener('abort', cancel);
    }
    signal.throwIfAborted();
    if (common.type === 'failed') throw new Error(common.message);
    if (event.type !== 'started' && event.type !== 'cancelled') yield event as Own;
  }
}

/** The typed client wants lists that it may change. */
export function asBody<Value>(value: Value): Mutable<Value> {
  return value;
}

type Mutable<Value> = { -readonly [Key in keyof Value]: Mutable<Value[Key]> };
