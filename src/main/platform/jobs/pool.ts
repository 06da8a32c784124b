import { SHARE_ENV, type MessagePort } from 'node:worker_threads';
import { Piscina } from 'piscina';
import { InputError } from '../../../core/base/errors';
import { workerBundle } from '../paths';
import type { Order } from './protocol';

/** A job has lost its thread. Unlike an error of the task itself, it cannot name the task's file. */
export class ThreadError extends InputError {}

/** Threads start when they are needed. One that dies fails its own job and no other. */
export class Pool {
  /** Those that run or wait. */
  jobCount = 0;
  private readonly threads: Piscina;

  constructor(maxThreads: number, idleMilliseconds = 60_000, jobsPerThread = 1) {
    this.threads = new Piscina({
      filename: workerBundle,
      minThreads: 0,
      maxThreads,
      concurrentTasksPerWorker: jobsPerThread,
      idleTimeout: idleMilliseconds,
      stricterFIFO: true,
      // In a copy the names are case-sensitive, and Windows spells PATH as Path.
      env: SHARE_ENV,
      // A thread that waits in `Atomics.wait` never collects what its last job left.
      atomics: 'disabled',
    });
    // Comes from a thread that has no job. If jobs are waiting, then it could not even start.
    this.threads.on('error', (error: Error) => {
      // The answer to a job crossed its cancellation.
      if (error.message.startsWith('Unexpected message from Worker')) return;
      console.error(error);
      if (this.threads.threads.length === 0) void this.destroy();
    });
  }

  async run(order: Order, options: { signal?: AbortSignal; transferList?: MessagePort[] }): Promise<unknown> {
    this.jobCount++;
    try {
      return await this.threads.run(order, options);
    } catch (error) {
      // Piscina replaces a lost thread only when another task arrives, so those that wait would wait for ever.
      if (this.threads.queueSize > 0) this.threads.run(undefined).catch(() => undefined);
      throw explained(error as NodeJS.ErrnoException);
    } finally {
      this.jobCount--;
    }
  }

  /** Unfinished jobs reject. */
  destroy(): Promise<void> {
    return this.threads.destroy();
  }
}

function explained(cause: NodeJS.ErrnoException): Error {
  if (cause.code === 'ERR_WORKER_OUT_OF_MEMORY') return new ThreadError('the job ran out of memory', { cause });
  if (cause.message.startsWith('worker exited')) return new ThreadError("the job's thread died", { cause });
  if (cause.message === 'Terminating worker thread') return new ThreadError('the job was stopped', { cause });
  return cause;
}
