import { MessageChannel, receiveMessageOnPort, type MessagePort } from 'node:worker_threads';
import type { Recording } from '../../store/history/session';
import type { ExternalChoice, Progress, RecordRequest } from '../../toolchains/optimizers/optimizer';
import { Pool } from './pool';
import { fromOutcome, type Order, type Outcome } from './protocol';
import type { Group, InputOf, ProgressOf, ResultOf, TasksOf } from './tasks';

const BACKGROUND_NICENESS = 10;

export interface JobOptions<Update> {
  /** Aborting ends the job's thread or program, even in the middle of a pass. The job then rejects with an `AbortError`. */
  readonly signal?: AbortSignal;
  readonly onProgress?: (update: Update) => void;
  /** A thread that is ended would leave its program running. So such a job is asked to stop, and waited for. */
  readonly startsPrograms?: boolean;
}

export interface RecordOptions extends Omit<JobOptions<Progress>, 'startsPrograms'> {
  /** By default the built-in one. */
  readonly optimizer?: ExternalChoice;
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

  async run<G extends Group, Name extends keyof TasksOf<G> & string>(
    group: G,
    name: Name,
    input: InputOf<TasksOf<G>[Name]>,
    { signal, onProgress, startsPrograms }: JobOptions<ProgressOf<TasksOf<G>[Name]>> = {},
  ): Promise<ResultOf<TasksOf<G>[Name]>> {
    type Update = ProgressOf<TasksOf<G>[Name]>;
    type Answer = Outcome<ResultOf<TasksOf<G>[Name]>>;
    if (!onProgress && !startsPrograms)
      return fromOutcome((await this.pool.run({ group, name, input }, { signal })) as Answer);
    const { port1: updates, port2: port } = new MessageChannel();
    updates.on('message', (update: Update) => {
      if (!signal?.aborted) onProgress?.(update);
    });
    try {
      const order = { group, name, input, port };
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

  record(request: RecordRequest, { optimizer, ...options }: RecordOptions = {}): Promise<Recording> {
    return this.run(
      'optimizers',
      'record',
      { request, optimizer },
      { ...options, startsPrograms: optimizer !== undefined },
    );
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
