import { availableParallelism } from 'node:os';
import { MessageChannel, receiveMessageOnPort } from 'node:worker_threads';
import { Piscina } from 'piscina';
import type { Recording } from '../history/session';
import type { Progress, RecordRequest } from '../optimizers/optimizer';
import { workerBundle } from '../paths';
import { fromOutcome, type FileResult, type FileTask, type Outcome, type RecordTask } from './protocol';

export interface JobOptions {
  /** Aborting ends the job's thread, even in the middle of a pass. The job then rejects with an `AbortError`. */
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
}

/** A thread that has run once has compiled the optimizer, so it is kept for a while. */
const IDLE_MILLISECONDS = 60_000;

/** Runs the optimizer on worker threads, up to one per core. Jobs start in the order given. */
export class Jobs {
  private readonly pool = new Piscina({
    filename: workerBundle,
    minThreads: 0,
    maxThreads: availableParallelism(),
    idleTimeout: IDLE_MILLISECONDS,
    stricterFIFO: true,
  });

  async record(request: RecordRequest, { signal, onProgress }: JobOptions = {}): Promise<Recording> {
    const { port1: updates, port2: progress } = new MessageChannel();
    updates.on('message', (update: Progress) => {
      if (!signal?.aborted) onProgress?.(update);
    });
    try {
      const task: RecordTask = { request, progress };
      const outcome = (await this.pool.run(task, {
        name: 'record',
        signal,
        transferList: [progress],
      })) as Outcome<Recording>;
      // The result comes through another port, and can overtake the last updates.
      for (let late; (late = receiveMessageOnPort(updates));) onProgress?.(late.message as Progress);
      return fromOutcome(outcome);
    } finally {
      updates.close();
    }
  }

  /** Reads, optimizes and writes one file. */
  async optimizeFile(task: FileTask): Promise<FileResult> {
    return fromOutcome((await this.pool.run(task, { name: 'optimizeFile' })) as Outcome<FileResult>);
  }

  /** Stops every thread. Unfinished jobs reject. */
  close(): Promise<void> {
    return this.pool.destroy();
  }
}
