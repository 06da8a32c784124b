import { MessageChannel, type MessagePort } from 'node:worker_threads';
import { setTimeout } from 'node:timers/promises';
import type { ActivityEvent } from '../platform/api/activities';
import { EventStream } from '../platform/api/event-stream';
import { Pool } from '../platform/jobs/pool';
import { fromOutcome, type Outcome } from '../platform/jobs/protocol';
import type { Task } from '../platform/jobs/task';

/** How long a thread that is told to end may take to finish what it is at. */
const CLOSING_MILLISECONDS = 2000;

/** The input of the task that answers for the open sessions. It lasts until the port is closed. */
export interface Connection {
  readonly port: MessagePort;
  readonly historyPath: string;
}

export type Question =
  | {
      readonly id: number;
      readonly url: string;
      readonly method: string;
      readonly type: string;
      readonly body?: string;
    }
  | { readonly cancel: string };

/** A whole answer in JSON, or the next event of an activity, or with neither its end. */
export interface Answer {
  readonly id: number;
  readonly whole?: { readonly status: number; readonly json: string };
  readonly event?: unknown;
}

interface Waiting {
  readonly resolve: (response: Response) => void;
  events?: EventStream<unknown>;
}

function jsonResponse(status: number, json: string): Response {
  return new Response(json, { status, headers: { 'Content-Type': 'application/json' } });
}

/** The host's end of the thread that owns the open sessions. If it dies, its requests fail, and the next starts another. */
export class SessionWorker {
  private readonly pool = new Pool(1, Infinity);
  private readonly waiting = new Map<number, Waiting>();
  private thread: { readonly port: MessagePort; readonly ended: Promise<void> } | undefined;
  private lastId = 0;

  constructor(
    private readonly task: Task<Connection, never, void>,
    private readonly historyPath: string,
  ) {
    this.start();
  }

  async fetch(request: Request): Promise<Response> {
    const { url, method, headers } = request;
    const body = method === 'GET' || method === 'HEAD' ? undefined : await request.text();
    const id = ++this.lastId;
    const question: Question = { id, url, method, type: headers.get('Content-Type') ?? '', body };
    (this.thread?.port ?? this.start()).postMessage(question);
    return new Promise((resolve) => this.waiting.set(id, { resolve }));
  }

  cancel(runId: string): void {
    this.thread?.port.postMessage({ cancel: runId } satisfies Question);
  }

  async close(): Promise<void> {
    this.thread?.port.close();
    await Promise.race([this.thread?.ended, setTimeout(CLOSING_MILLISECONDS, undefined, { ref: false })]);
    await this.pool.destroy();
  }

  private start(): MessagePort {
    const { port1: port, port2: theirs } = new MessageChannel();
    port.on('message', (answer: Answer) => this.receive(answer));
    const input: Connection = { port: theirs, historyPath: this.historyPath };
    const ended = this.pool
      .run({ name: this.task.name, input }, { transferList: [theirs] })
      .then((outcome) => fromOutcome(outcome as Outcome<void>))
      .then(
        () => this.failAll('the app is closing'),
        (error: unknown) => this.failAll((error as Error).message),
      );
    this.thread = { port, ended };
    return port;
  }

  private receive({ id, whole, event }: Answer): void {
    const waiting = this.waiting.get(id);
    if (!waiting) return;
    if (event === undefined) this.waiting.delete(id);
    if (whole) return waiting.resolve(jsonResponse(whole.status, whole.json));
    waiting.resolve((waiting.events ??= new EventStream()).response);
    if (event === undefined) waiting.events.end();
    else waiting.events.send(event);
  }

  private failAll(cause: string): void {
    this.thread?.port.close();
    this.thread = undefined;
    const message = `the view could not be computed: ${cause}`;
    for (const { resolve, events } of this.waiting.values()) {
      resolve(jsonResponse(500, JSON.stringify({ message })));
      events?.send({ type: 'failed', message } satisfies ActivityEvent<never>);
      events?.end();
    }
    this.waiting.clear();
  }
}
