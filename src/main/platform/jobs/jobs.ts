import { availableParallelism } from 'node:os';
import { MessageChannel, receiveMessageOnPort, type MessagePort } from 'node:worker_threads';
import { Pool } from './pool';
import { fromOutcome, type Order, type Outcome } from './protocol';
import type { Task } from './task';

export interface JobOptions<Update> {
  /** Aborting ends the job's thread or program, even in the middle of a pass. The job then rejects with an `AbortError`. */
  readonly signal?: AbortSignal;
  readonly onProgress?: (update: Update) => void;
}

export interface BatchProgress {
  readonly done: number;
  readonly total: number;
}

/** Runs tasks on worker threads. Jobs start in the order given. */
export class Jobs {
  /** One more than a batch takes, so that a view does not wait for a folder's large modules. */
  private readonly pool = new Pool(availableParallelism() + 1);
  private readonly warmPool = new Pool(1, Infinity);
  private readonly programPool = new Pool(availableParallelism() + 1);
  private readonly sharedPool = new Pool(1, Infinity, Infinity);
  private readonly programJobs = new Map<Promise<unknown>, AbortController>();

  async run<Input, Update, Result>(
    task: Task<Input, Update, Result>,
    input: NoInfer<Input>,
    { signal, onProgress }: JobOptions<NoInfer<Update>> = {},
  ): Promise<Result> {
    const pool = task.staysWarm && this.warmPool.jobCount === 0 ? this.warmPool : this.pool;
    const { port1: updates, port2: port } = new MessageChannel();
    updates.on('message', (update: Update) => {
      if (!signal?.aborted) onProgress?.(update);
    });
    try {
      const order = { name: task.name, input, port };
      const outcome = (await (task.sharesThread || task.startsPrograms?.(input)
        ? this.runPolitely(task.sharesThread ? this.sharedPool : this.programPool, order, updates, signal)
        : pool.run(order, { signal, transferList: [port] }))) as Outcome<Result>;
      // The result comes through another port, and can overtake the last updates.
      for (let late; (late = receiveMessageOnPort(updates));) onProgress?.(late.message as Update);
      return fromOutcome(outcome);
    } finally {
      updates.close();
    }
  }

  /** Stops every thread. Unfinished jobs reject. */
  async close(): Promise<void> {
    for (const controller of this.programJobs.values()) controller.abort();
    await Promise.allSettled([this.pool.destroy(), this.warmPool.destroy(), ...this.programJobs.keys()]);
    await Promise.all([this.programPool.destroy(), this.sharedPool.destroy()]);
  }

  private async runPolitely(
    pool: Pool,
    order: Required<Order>,
    port: MessagePort,
    cancel: AbortSignal | undefined,
  ): Promise<unknown> {
    cancel?.throwIfAborted();
    const controller = new AbortController();
    const stop = (): void => controller.abort();
    controller.signal.addEventListener('abort', () => port.postMessage('cancel'));
    cancel?.addEventListener('abort', stop);
    const job: Promise<unknown> = pool.run(order, { transferList: [order.port] });
    this.programJobs.set(job, controller);
    await Promise.allSettled([job]);
    this.programJobs.delete(job);
    cancel?.removeEventListener('abort', stop);
    controller.signal.throwIfAborted();
    return job;
  }
}

/**
 * For work that runs jobs on many items. It takes one item for each core at a time, so other jobs get their turn, and
 * few items are in memory. `work` answers its own failures. The results are in the items' order.
 */
export async function inBatch<Item, Result>(
  items: readonly Item[],
  work: (item: Item, signal: AbortSignal) => Promise<Result>,
  { signal, onProgress }: JobOptions<BatchProgress> = {},
): Promise<Result[]> {
  const results = new Array<Result>(items.length);
  const queue = items.entries();
  let done = 0;
  const runLane = async (): Promise<void> => {
    // One signal warns about more than ten listeners.
    const laneSignal = AbortSignal.any(signal ? [signal] : []);
    for (const [index, item] of queue) {
      results[index] = await work(item, laneSignal);
      if (laneSignal.aborted) return;
      onProgress?.({ done: ++done, total: items.length });
    }
  };
  onProgress?.({ done, total: items.length });
  await Promise.all(Array.from({ length: availableParallelism() }, runLane));
  signal?.throwIfAborted();
  return results;
}
