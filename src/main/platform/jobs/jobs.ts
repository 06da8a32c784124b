import { MessageChannel, receiveMessageOnPort, type MessagePort } from 'node:worker_threads';
import { Pool } from './pool';
import { fromOutcome, type Order, type Outcome } from './protocol';
import type { Task } from './task';

const BACKGROUND_NICENESS = 10;

export interface JobOptions<Update> {
  /** Aborting ends the job's thread or program, even in the middle of a pass. The job then rejects with an `AbortError`. */
  readonly signal?: AbortSignal;
  readonly onProgress?: (update: Update) => void;
}

/** Runs tasks on worker threads, up to one per core. Jobs start in the order given. */
export class Jobs {
  private readonly pool: Pool;
  private readonly programPool = new Pool();
  private readonly programJobs = new Map<Promise<unknown>, AbortController>();

  /** Jobs `behindViews` give way to the page and to the thread that answers it. */
  constructor({ behindViews = false } = {}) {
    this.pool = new Pool(behindViews ? BACKGROUND_NICENESS : 0);
  }

  async run<Input, Update, Result>(
    task: Task<Input, Update, Result>,
    input: NoInfer<Input>,
    { signal, onProgress }: JobOptions<NoInfer<Update>> = {},
  ): Promise<Result> {
    type Answer = Outcome<Result>;
    const { name } = task;
    const startsPrograms = task.startsPrograms?.(input);
    if (!onProgress && !startsPrograms)
      return fromOutcome((await this.pool.run({ name, input }, { signal })) as Answer);
    const { port1: updates, port2: port } = new MessageChannel();
    updates.on('message', (update: Update) => {
      if (!signal?.aborted) onProgress?.(update);
    });
    try {
      const order = { name, input, port };
      const outcome = (await (startsPrograms
        ? this.runPolitely(order, updates, signal)
        : this.pool.run(order, { signal, transferList: [port] }))) as Answer;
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
    await Promise.allSettled([this.pool.destroy(), ...this.programJobs.keys()]);
    await this.programPool.destroy();
  }

  private async runPolitely(
    order: Required<Order>,
    port: MessagePort,
    cancel: AbortSignal | undefined,
  ): Promise<unknown> {
    cancel?.throwIfAborted();
    const controller = new AbortController();
    const stop = (): void => controller.abort();
    controller.signal.addEventListener('abort', () => port.postMessage('cancel'));
    cancel?.addEventListener('abort', stop);
    const job: Promise<unknown> = this.programPool.run(order, { transferList: [order.port] });
    this.programJobs.set(job, controller);
    await Promise.allSettled([job]);
    this.programJobs.delete(job);
    cancel?.removeEventListener('abort', stop);
    controller.signal.throwIfAborted();
    return job;
  }
}
