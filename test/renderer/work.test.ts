import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { follow, Work } from '../../src/renderer/platform/work';

type Event = { type: 'progress'; done: number } | { type: 'found'; answer: number };

const cancelled: string[] = [];

beforeEach(() => {
  cancelled.length = 0;
  vi.stubGlobal('fetch', (url: string) => Promise.resolve(cancelled.push(url)));
});
afterEach(() => vi.unstubAllGlobals());

/** Starts a job on an activity whose events the test sends. */
function start(work = new Work<{ done: number }, number>()) {
  const { readable, writable } = new TransformStream<string, string>();
  const writer = writable.getWriter();
  const response = new Response(readable.pipeThrough(new TextEncoderStream()));
  const ended = work.start(async (task) => (await follow<Event>(Promise.resolve(response), task)).answer);
  const send = (...events: object[]) => events.forEach((event) => void writer.write(`${JSON.stringify(event)}\n`));
  const end = async (...events: object[]) => {
    send(...events);
    void writer.close();
    await ended;
    return work.store.getState();
  };
  return { work, end };
}

const STARTED = { type: 'started', runId: 'a' };
const FOUND = { type: 'found', answer: 42 };

it('reports progress and the result, and then has nothing to cancel', async () => {
  const { work, end } = start();
  expect(await end(STARTED, { type: 'progress', done: 3 }, FOUND)).toMatchObject({
    status: 'done',
    progress: { done: 3 },
    result: 42,
  });
  work.cancel();
  expect(cancelled).toEqual([]);
});

it.each([
  [[{ type: 'failed', message: 'no such file' }], 'no such file'],
  [[], 'SpirScope stopped before the work ended.'],
])('fails after %j', async (events, message) => {
  expect(await start().end(STARTED, ...events)).toMatchObject({ status: 'failed', error: { message } });
});

it.each([
  [{ type: 'cancelled' }, 'cancelled'],
  [FOUND, 'done'],
])('passes on a cancel that comes before the run has a name, and believes %j', async (last, status) => {
  const { work, end } = start();
  work.cancel();
  expect(await end(STARTED, last)).toMatchObject({ status });
  expect(cancelled).toEqual(['/api/runs/a/cancel']);
});

it('takes a second job only once the first is cancelled, and then ignores the first', async () => {
  const { work, end } = start();
  await work.start(() => Promise.resolve(1));
  expect(work.store.getState()).toEqual({ status: 'running' });
  work.cancel();
  await work.start(() => Promise.resolve(2));
  expect(await end(STARTED, FOUND)).toEqual({ status: 'done', result: 2 });
});
