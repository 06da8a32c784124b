import { randomUUID } from 'node:crypto';
import type { HonoBase } from 'hono/hono-base';
import { Activities } from '../platform/api/activities';
import { Jobs } from '../platform/jobs/jobs';
import { SessionScenes } from '../scenes/session-scenes';
import { History } from '../store/history/history';
import { perGeneration } from '../store/history/per-generation';
import { OpenSessions } from './open-sessions';
import { Pairs, type Viewpoints } from './pairs';

/** What the routes of the views share, on the thread that owns the open sessions. */
export interface ViewServices {
  readonly history: History;
  readonly jobs: Jobs;
  readonly activities: Activities;
  readonly sessions: OpenSessions;
  readonly pairs: Pairs;
  readonly scenes: SessionScenes;
  readonly at: Viewpoints;
}

export type Question =
  | { readonly url: string; readonly method: string; readonly type: string; readonly body?: ArrayBuffer }
  | { readonly streamId: string; readonly isClosed?: true }
  | { readonly cancel: string };

/** An activity is answered with a stream. Each question about that gives its next event, and at its end no text. */
export interface Answer {
  readonly status?: number;
  readonly text?: string;
  /** In place of JSON. */
  readonly bytes?: ArrayBuffer;
  readonly streamId?: string;
}

/** The thread's end of `SessionWorker`. Its jobs have threads of their own, so a view never waits behind a folder. */
export class ViewServer {
  private readonly activities = new Activities();
  private readonly streams = new Map<string, ReadableStreamDefaultReader<Uint8Array>>();
  private readonly routes: () => Promise<HonoBase>;

  constructor(historyPath: string, routesOf: (services: ViewServices) => Promise<HonoBase>) {
    const history = new History(historyPath);
    const jobs = new Jobs();
    this.routes = perGeneration(history, () => {
      const sessions = new OpenSessions(history);
      const pairs = new Pairs(history, jobs, sessions.cache);
      const at: Viewpoints = (when) => (when.against === undefined ? sessions.at(when) : pairs.at(when));
      const scenes = new SessionScenes(history, jobs);
      return routesOf({ history, jobs, activities: this.activities, sessions, pairs, scenes, at });
    });
  }

  async answer(question: Question): Promise<Answer> {
    if ('streamId' in question) {
      if (!question.isClosed) return this.nextEvent(question.streamId);
      await this.streams.get(question.streamId)?.cancel();
      return {};
    }
    if ('cancel' in question) {
      this.activities.cancel(question.cancel);
      return {};
    }
    const { url, method, type, body } = question;
    const response = await (await this.routes()).request(url, { method, body, headers: { 'Content-Type': type } });
    const answerType = response.headers.get('Content-Type');
    if (answerType === 'application/octet-stream') return { bytes: await response.arrayBuffer() };
    if (answerType !== 'application/x-ndjson') return { status: response.status, text: await response.text() };
    const streamId = randomUUID();
    this.streams.set(streamId, response.body!.getReader());
    return { streamId };
  }

  private async nextEvent(streamId: string): Promise<Answer> {
    const stream = this.streams.get(streamId);
    if (!stream) throw new Error('its thread died');
    const { value } = await stream.read();
    if (!value) this.streams.delete(streamId);
    return { text: value && new TextDecoder().decode(value) };
  }
}
