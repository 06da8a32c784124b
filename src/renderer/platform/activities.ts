import type { ActivityEvent } from '../../main/platform/api/activities';
import { api } from './client';

/** It is sent even while the page is being left. A host that is gone has nothing left to cancel. */
export async function cancelActivity(runId: string): Promise<void> {
  await api.runs[':runId'].cancel.$post({ param: { runId } }, { init: { keepalive: true } }).catch(() => undefined);
}

/** The signal may have been aborted before the host had named the activity. */
export function cancelOnAbort(runId: string, signal: AbortSignal): void {
  const cancel = (): void => void cancelActivity(runId);
  if (signal.aborted) cancel();
  else signal.addEventListener('abort', cancel);
}

/** Ends the work on the host too, however early it is aborted. Throws if the work fails. */
export async function* ownEventsOf<Own extends { readonly type: string }>(
  events: AsyncIterable<ActivityEvent<Own>>,
  signal: AbortSignal,
): AsyncGenerator<Own> {
  for await (const event of events) {
    const common = event as ActivityEvent<never>;
    if (common.type === 'started') cancelOnAbort(common.runId, signal);
    signal.throwIfAborted();
    if (common.type === 'failed') throw new Error(common.message);
    if (event.type !== 'started' && event.type !== 'cancelled') yield event as Own;
  }
}
