import type { ActivityEvent } from '../platform/api/activities';
import { EventStream } from '../platform/api/event-stream';
import { Pool } from '../platform/jobs/pool';
import { fromOutcome, type Outcome } from '../platform/jobs/protocol';
import type { Task } from '../platform/jobs/task';
import type { Answer, Question } from './view-server';

function failureOf({ message }: Error): { message: string } {
  return { message: `the view could not be computed: ${message}` };
}

/** The host's end of the thread that owns the open sessions. If it dies, its requests fail, and the next starts another. */
export class SessionWorker {
  private readonly pool = new Pool(1, Infinity, Infinity);

  constructor(
    private readonly task: Task<Question & { historyPath: string }, never, Answer>,
    private readonly historyPath: string,
  ) {
    // So that the first view finds the thread ready.
    this.cancel('');
  }

  async fetch(request: Request): Promise<Response> {
    const { url, method, headers } = request;
    const body = method === 'GET' || method === 'HEAD' ? undefined : await request.arrayBuffer();
    const { status, text, bytes, streamId } = await this.ask({
      url,
      method,
      type: headers.get('Content-Type') ?? '',
      body,
    }).catch((error: unknown): Answer => ({ status: 500, text: JSON.stringify(failureOf(error as Error)) }));
    if (bytes) return new Response(bytes, { headers: { 'Content-Type': 'application/octet-stream' } });
    if (!streamId) return new Response(text, { status, headers: { 'Content-Type': 'application/json' } });
    const events = new EventStream<unknown>(() => this.tell({ streamId, isClosed: true }));
    void this.relay(streamId, events);
    return events.response;
  }

  cancel(runId: string): void {
    this.tell({ cancel: runId });
  }

  close(): Promise<void> {
    return this.pool.destroy();
  }

  private async relay(streamId: string, events: EventStream<unknown>): Promise<void> {
    try {
      for (let text; (text = (await this.ask({ streamId })).text);) events.send(JSON.parse(text));
    } catch (error) {
      events.send({ type: 'failed', ...failureOf(error as Error) } satisfies ActivityEvent<never>);
    }
    events.end();
  }

  private tell(question: Question): void {
    // A thread that has died has no activities left.
    this.ask(question).catch(() => undefined);
  }

  private async ask(question: Question): Promise<Answer> {
    const input = { ...question, historyPath: this.historyPath };
    return fromOutcome((await this.pool.run({ name: this.task.name, input }, {})) as Outcome<Answer>);
  }
}
