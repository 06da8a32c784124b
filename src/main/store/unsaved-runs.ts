import { rm } from 'node:fs/promises';
import { NotFoundError, UnavailableError } from './history/faults';
import type { History } from './history/history';
import type { Parent, Recording } from './history/session';
import { rescue, rescuedFrom } from './rescue';

const RETRY_MILLISECONDS = 1000;
const RETRY_BUSY_MILLISECONDS = 50;

export interface FinishedRun {
  readonly recording: Recording;
  readonly parent: Parent | undefined;
  /** Of the history in which the run was started. */
  readonly generation: number;
}

export interface UnsavedRun {
  readonly key: number;
  readonly fileName: string;
  /** Why the history last refused it. */
  readonly reason: string;
  /** A session file that holds it meanwhile, in case the host ends first. */
  readonly file: string | undefined;
  /** Once the history has taken it. */
  readonly sessionId?: number;
}

/** The finished runs that a locked, full or read-only history has refused. Each is saved as soon as it can be. */
export class UnsavedRuns {
  private readonly runs = new Map<number, { state: UnsavedRun; waiting?: FinishedRun }>();
  private lastKey = 0;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly history: History) {}

  /** Returns the session's id, or nothing if the run has to wait. */
  save(run: FinishedRun): number | undefined {
    const { recording } = run;
    try {
      return this.write(run);
    } catch (error) {
      if (!(error instanceof UnavailableError)) throw rescuedFrom(error, recording, this.history.path);
      const [key, file] = [++this.lastKey, rescue(recording, this.history.path)];
      this.runs.set(key, { state: { key, fileName: recording.fileName, reason: error.message, file }, waiting: run });
      this.retryLater();
      return undefined;
    }
  }

  list(): UnsavedRun[] {
    return Array.from(this.runs.values(), ({ state }) => state);
  }

  recording(key: number): Recording {
    const run = this.runs.get(key)?.waiting;
    if (!run) throw new NotFoundError('the run no longer waits to be saved');
    return run.recording;
  }

  /** Its file stays. */
  forget(key: number): void {
    this.runs.delete(key);
  }

  close(): void {
    clearTimeout(this.timer);
  }

  private write({ recording, parent, generation }: FinishedRun): number {
    const { connection } = this.history;
    return connection.write(() =>
      this.history.save(recording, generation === connection.generation ? parent : undefined),
    );
  }

  private retryLater(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.retry(), RETRY_MILLISECONDS).unref();
  }

  private retry(): void {
    for (const [key, { state, waiting }] of this.runs) {
      if (!waiting) continue;
      try {
        const sessionId = this.history.connection.waitingAtMost(RETRY_BUSY_MILLISECONDS, () => this.write(waiting));
        this.runs.set(key, { state: { ...state, sessionId } });
        // A copy that stays behind does no harm.
        if (state.file) rm(state.file).catch(() => undefined);
      } catch (error) {
        this.runs.set(key, { state: { ...state, reason: (error as Error).message }, waiting });
        this.retryLater();
      }
    }
  }
}
