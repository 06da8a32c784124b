import { randomUUID } from 'node:crypto';
import { CompileError, type CompileReport } from '../compile-error';
import type { JobOptions } from '../jobs/jobs';
import { EventStream } from './event-stream';

/** An activity's stream starts with `started`, and ends with its own last event or with one of the other two. */
export type ActivityEvent<Own> =
  | { readonly type: 'started'; readonly runId: string }
  | Own
  | { readonly type: 'cancelled' }
  | { readonly type: 'failed'; readonly message: string; readonly report?: CompileReport };

type ProgressOf<Event> = Event extends { readonly type: 'progress' } ? Omit<Event, 'type'> : never;

/** Long work that reports to the page as a stream, and that another request can cancel. */
export class Activities {
  private readonly active = new Map<string, AbortController>();

  /** `cancelElsewhere` is for the activities of another thread. */
  constructor(private readonly cancelElsewhere?: (runId: string) => void) {}

  /** `work` hands its options to its jobs, and resolves to the last event. Closing the response cancels it. */
  start<Own>(work: (options: Required<JobOptions<ProgressOf<Own>>>) => Promise<Own>): Response {
    const runId = randomUUID();
    const controller = new AbortController();
    const { signal } = controller;
    const events = new EventStream<ActivityEvent<Own | { readonly type: 'progress' }>>(() => controller.abort());
    this.active.set(runId, controller);
    events.send({ type: 'started', runId });
    void work({ signal, onProgress: (progress) => events.send({ type: 'progress', ...progress }) })
      .then(
        (last) => events.send(last),
        (error: unknown) => events.send(signal.aborted ? { type: 'cancelled' } : failureOf(error as Error)),
      )
      .finally(() => {
        this.active.delete(runId);
        events.end();
      });
    return events.response;
  }

  /** Does nothing if the activity has already ended. */
  cancel(runId: string): void {
    this.active.get(runId)?.abort();
    this.cancelElsewhere?.(runId);
  }

  cancelAll(): void {
    for (const controller of this.active.values()) controller.abort();
  }
}

function failureOf(error: Error): ActivityEvent<never> {
  return { type: 'failed', message: error.message, report: error instanceof CompileError ? error.report : undefined };
}
