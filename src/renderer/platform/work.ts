import { useEffect, useMemo } from 'react';
import { createStore, useStore } from 'zustand';
import type { ActivityEvent } from '../../main/platform/api/activities';
import { api, eventsOf } from './client';

export interface Task<Progress> {
  readonly signal: AbortSignal;
  readonly report: (progress: Progress) => void;
}

export type Job<Progress, Result> = (task: Task<Progress>) => Promise<Result>;

export interface WorkState<Progress, Result> {
  readonly status: 'idle' | 'running' | 'done' | 'failed' | 'cancelled';
  /** The latest that was reported. */
  readonly progress?: Progress;
  readonly result?: Result;
  readonly error?: Error;
}

/** Long work, one job at a time. It goes on for as long as the page does, whichever screen is shown. */
export class Work<Progress, Result = void> {
  readonly store = createStore<WorkState<Progress, Result>>(() => ({ status: 'idle' }));
  private controller = new AbortController();

  /** That of the latest job, until the next one starts. */
  get signal(): AbortSignal {
    return this.controller.signal;
  }

  get isRunning(): boolean {
    return this.store.getState().status === 'running';
  }

  /** Does nothing while another job runs, unless that has been cancelled: then no more is heard of it. */
  readonly start = async (job: Job<Progress, Result>): Promise<void> => {
    if (this.isRunning && !this.signal.aborted) return;
    this.controller.abort();
    const { signal } = (this.controller = new AbortController());
    const set = (change: Partial<WorkState<Progress, Result>>): void => {
      if (signal === this.signal) this.store.setState(change);
    };
    this.store.setState({ status: 'running' }, true);
    try {
      set({ result: await job({ signal, report: (progress) => set({ progress }) }), status: 'done' });
    } catch (error) {
      set(signal.aborted ? { status: 'cancelled' } : { status: 'failed', error: error as Error });
    }
  };

  /** The job has the last word: one that was too far along to stop is done, not cancelled. */
  readonly cancel = (): void => {
    if (this.isRunning) this.controller.abort();
  };
}

/**
 * The state of long work. A job in place of a `Work` belongs to the component: it starts at once, and is cancelled when
 * the component leaves or gives another.
 */
export function useWork<Progress, Result>(
  source: Work<Progress, Result> | Job<Progress, Result> | undefined,
): WorkState<Progress, Result> & Pick<Work<Progress, Result>, 'start' | 'cancel'> {
  const work = useMemo(() => (source instanceof Work ? source : new Work<Progress, Result>()), [source]);
  useEffect(() => {
    if (typeof source !== 'function') return undefined;
    void work.start(source);
    return work.cancel;
  }, [work, source]);
  return { ...useStore(work.store), start: work.start, cancel: work.cancel };
}

export type ProgressIn<Event> = Extract<Event, { type: 'progress' }>;

/**
 * Follows an activity of the host to its own last event. Any other end is thrown, with the host's event as its cause.
 * A page that is left sends nothing: the host sees the stream close.
 */
export async function follow<Event extends { readonly type: string }>(
  request: Parameters<typeof eventsOf>[0],
  { signal, report }: Task<ProgressIn<Event>>,
): Promise<Exclude<Event, ActivityEvent<{ type: 'progress' }>>> {
  const listening = new AbortController();
  try {
    for await (const event of eventsOf<ActivityEvent<{ type: 'progress' } | { type: 'any other' }>>(request)) {
      if (event.type === 'started') cancelOnAbort(event.runId, signal, listening);
      else if (event.type === 'progress') report(event as ProgressIn<Event>);
      else if (event.type === 'failed') throw new Error(event.message, { cause: event });
      else if (event.type === 'cancelled') throw new Error('The work was cancelled.', { cause: event });
      else return event as never;
    }
  } finally {
    listening.abort();
  }
  throw new Error('SpirScope stopped before the work ended.');
}

function cancelOnAbort(runId: string, signal: AbortSignal, listening: AddEventListenerOptions): void {
  // A host that is gone has nothing left to cancel.
  const cancel = (): void => void api.runs[':runId'].cancel.$post({ param: { runId } }).catch(() => undefined);
  // The user may have cancelled before the host had named the activity.
  if (signal.aborted) cancel();
  signal.addEventListener('abort', cancel, listening);
}
