import { availableParallelism } from 'node:os';
import { MessageChannel, receiveMessageOnPort, type MessagePort } from 'node:worker_threads';
import { Piscina } from 'piscina';
import type { Diagnostic } from '../../core/ir/verifier';
import type { KeeperChain } from '../../core/trace/keepers';
import type { Recording } from '../history/session';
import type { ExternalChoice, Progress, RecordRequest } from '../optimizers/optimizer';
import { workerBundle } from '../paths';
import {
  fromOutcome,
  type FileResult,
  type FileTask,
  type KeepersTask,
  type ModuleTask,
  type Outcome,
  type RecordTask,
} from './protocol';

export interface JobOptions {
  /** By default the built-in one. */
  readonly optimizer?: ExternalChoice;
  /** Aborting ends the job's thread or program, even in the middle of a pass. The job then rejects with an `AbortError`. */
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
}

/** A thread that has run once has compiled the optimizer, so it is kept for a while. */
const IDLE_MILLISECONDS = 60_000;

function createPool(): Piscina {
  return new Piscina({
    filename: workerBundle,
    minThreads: 0,
    maxThreads: availableParallelism(),
    idleTimeout: IDLE_MILLISECONDS,
    stricterFIFO: true,
  });
}

/** Runs the optimizer on worker threads, up to one per core. Jobs start in the order given. */
export class Jobs {
  private readonly pool = createPool();
  /** A thread that is ended would leave its program running. So these are asked to stop, and waited for. */
  private readonly externalPool = createPool();
  private readonly externalJobs = new Map<Promise<unknown>, AbortController>();

  async record(request: RecordRequest, { optimizer, signal, onProgress }: JobOptions = {}): Promise<Recording> {
    const { port1: updates, port2: progress } = new MessageChannel();
    updates.on('message', (update: Progress) => {
      if (!signal?.aborted) onProgress?.(update);
    });
    try {
      const task: RecordTask = { request, optimizer, progress };
      const outcome = (await (optimizer
        ? this.recordExternal(task, updates, signal)
        : this.pool.run(task, { name: 'record', signal, transferList: [progress] }))) as Outcome<Recording>;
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

  async firstProblem(task: ModuleTask): Promise<Diagnostic | undefined> {
    return fromOutcome((await this.pool.run(task, { name: 'firstProblem' })) as Outcome<Diagnostic | undefined>);
  }

  async keepers(task: KeepersTask): Promise<KeeperChain | undefined> {
    return fromOutcome((await this.pool.run(task, { name: 'keepers' })) as Outcome<KeeperChain | undefined>);
  }

  /** Stops every thread. Unfinished jobs reject. */
  async close(): Promise<void> {
    for (const controller of this.externalJobs.values()) controller.abort();
    await Promise.allSettled([this.pool.destroy(), ...this.externalJobs.keys()]);
    await this.externalPool.destroy();
  }

  private async recordExternal(task: RecordTask, port: MessagePort, cancel: AbortSignal | undefined): Promise<unknown> {
    cancel?.throwIfAborted();
    const controller = new AbortController();
    const stop = (): void => controller.abort();
    controller.signal.addEventListener('abort', () => port.postMessage('cancel'));
    cancel?.addEventListener('abort', stop);
    const job: Promise<unknown> = this.externalPool.run(task, { name: 'record', transferList: [task.progress] });
    this.externalJobs.set(job, controller);
    await Promise.allSettled([job]);
    this.externalJobs.delete(job);
    cancel?.removeEventListener('abort', stop);
    controller.signal.throwIfAborted();
    return job;
  }
}
