import type { Worker } from 'node:worker_threads';
import { afterAll, expect, it } from 'vitest';
import type { Overview } from '../../../src/core/session/models';
import type { TraceEvent } from '../../../src/main/features/debugger/models';
import type { ActivityEvent } from '../../../src/main/platform/api/activities';
import { ByteCache } from '../../../src/main/sessions/byte-cache';
import { eventsOf, openWorkbench, sample } from '../../support/api';

const threads: Worker[] = [];
const note = (thread: Worker) => threads.push(thread);
process.on('worker', note);
afterAll(() => void process.off('worker', note));
const { request, json, run } = openWorkbench();

const post = (path: string, body: object) =>
  request(path, { method: 'POST', headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(body) });

async function record() {
  const last = (await run(sample('raymarch.frag.spv'), ['-O'])).at(-1);
  if (last?.type !== 'saved') throw new Error(JSON.stringify(last));
  return last.sessionId;
}

/** An activity on the session's thread, and its first event. */
async function startSearch(sessionId: number) {
  const events = eventsOf<ActivityEvent<never>>(await post('/debugger/searches', { sessionId, pass: 0, input: {} }));
  const started = (await events.next()).value as { runId: string };
  const last = async () => {
    let event;
    for await (event of events);
    return event;
  };
  return { runId: started.runId, last };
}

it('fails what is under way when its thread dies, and starts another', async () => {
  const id = await record();
  const before = await json<Overview>(`/sessions/${id}/passes/3/overview`);
  const search = await startSearch(id);
  const answer = request(`/sessions/${id}/passes/3/problems`);
  await new Promise(setImmediate);
  await Promise.all(threads.splice(0).map((thread) => thread.terminate()));
  const message: unknown = expect.stringMatching(/^the view could not be computed: .*thread died$/);
  expect(await search.last()).toEqual({ type: 'failed', message });
  expect([(await answer).status, await (await answer).json()]).toEqual([500, { message }]);
  expect(await json(`/sessions/${id}/passes/3/overview`)).toEqual(before);
});

it('cancels an activity of its own', async () => {
  const search = await startSearch(await record());
  await post(`/runs/${search.runId}/cancel`, {});
  expect(await search.last()).toEqual({ type: 'cancelled' });
});

it('serves nothing of a deleted session, and all of it once that is undone', async () => {
  const [other, id] = [await record(), await record()];
  let traced;
  for await (traced of eventsOf<TraceEvent>(
    await post('/debugger/traces', { sessionId: id, pass: 3, invocation: 0, input: {} }),
  ));
  if (traced?.type !== 'traced') throw new Error(JSON.stringify(traced));
  const { passes } = await json<{ passes: { steps: number }[] }>(`/sessions/${id}`);
  const paths = [
    `/sessions/${id}/passes/3/overview`,
    `/sessions/${id}/passes/${passes.findIndex(({ steps }) => steps > 0) + 1}.1/step?reach=1`,
    `/sessions/${other}-${id}/passes/3/overview`,
    `/sessions/${id}/source`,
    `/sessions/${id}/changed-files`,
    `/compare/measurements/${id}/3`,
    `/debugger/traces/${traced.summary.traceId}/listing?from=0&count=1`,
  ];
  const statuses = () => Promise.all(paths.map(async (path) => (await request(path)).status));
  expect(await statuses()).toEqual(paths.map(() => 200));
  await post('/history/delete', { ids: [id] });
  expect(await statuses()).toEqual(paths.map(() => 404));
  await post('/history/restore', { ids: [id] });
  expect(await statuses()).toEqual(paths.map(() => 200));
});

it('keeps within its budget, but for the latest parts of the latest session', () => {
  const cache = new ByteCache(100);
  const add = (owner: number, part: number, byteSize: number) => cache.get(owner, `${part}`, () => ({ byteSize }));
  for (let part = 0; part < 30; part++) {
    add(1, part, 10);
    cache.find(1, '0');
  }
  expect([cache.byteSize, cache.find(1, '0'), cache.find(1, '1')]).toEqual([100, { byteSize: 10 }, undefined]);
  for (let part = 0; part < 30; part++) add(2, part, 1000);
  expect(cache.byteSize).toBe(8000);
  add(3, 0, 10);
  expect(cache.byteSize).toBe(10);
});
