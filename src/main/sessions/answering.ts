import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import type { MessagePort } from 'node:worker_threads';
import type { Hono } from 'hono';
import { Activities } from '../platform/api/activities';
import { Jobs } from '../platform/jobs/jobs';
import { History } from '../store/history/history';
import { OpenSessions } from './open-sessions';
import { Pairs, type Viewpoints } from './pairs';
import type { Answer, Connection, Question } from './session-worker';

/** What the routes of the views share, on the thread that owns the open sessions. */
export interface ViewServices {
  readonly history: History;
  readonly jobs: Jobs;
  readonly activities: Activities;
  readonly sessions: OpenSessions;
  readonly pairs: Pairs;
  readonly at: Viewpoints;
}

/** The thread's end of `SessionWorker`. Its jobs have threads of their own, so a view never waits behind a folder. */
export async function answerViews(
  { port, historyPath }: Connection,
  routesOf: (services: ViewServices) => Promise<Hono>,
): Promise<void> {
  const closed = once(port, 'close');
  const history = new History(historyPath);
  const [jobs, activities, sessions] = [new Jobs(), new Activities(), new OpenSessions(history)];
  const pairs = new Pairs(history, jobs, sessions.cache);
  const at: Viewpoints = (when) => (when.against === undefined ? sessions.at(when) : pairs.at(when));
  const routes = await routesOf({ history, jobs, activities, sessions, pairs, at });
  port.on('message', (question: Question) => {
    if ('cancel' in question) return activities.cancel(question.cancel);
    const { id, url, method, type, body } = question;
    void reply(port, id, routes.fetch(new Request(url, { method, body, headers: { 'Content-Type': type } })));
  });
  await closed;
  activities.cancelAll();
  await jobs.close();
  history.close();
}

async function reply(port: MessagePort, id: number, pending: Response | Promise<Response>): Promise<void> {
  const response = await pending;
  const send = (answer: Omit<Answer, 'id'>): void => port.postMessage({ id, ...answer });
  if (response.headers.get('Content-Type') !== 'application/x-ndjson')
    return send({ whole: { status: response.status, json: await response.text() } });
  for await (const line of createInterface(Readable.from(response.body!))) send({ event: JSON.parse(line) });
  send({});
}
