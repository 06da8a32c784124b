import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { strFromU8, unzipSync } from 'fflate';
import { expect, it } from 'vitest';
import { readRunnable } from '../../../../src/core/exec';
import { compareBehaviour } from '../../../../src/core/tools/equivalence';
import type { BisectionEvent } from '../../../../src/main/features/bisect/routes';
import { History } from '../../../../src/main/store/history/history';
import type { Recording } from '../../../../src/main/store/history/session';
import { parseScene } from '../../../../src/main/scenes/schema';
import { eventsOf, openWorkbench } from '../../../support/api';
import { commute, GRADIENT, harmless, recordPlanted } from '../../bisection/planted';

const { folder, request, json } = openWorkbench();

function save(recording: Recording) {
  const history = new History(join(folder, 'history.db'));
  const id = history.save(recording);
  history.close();
  return id;
}

async function search(id: number, onStart?: (runId: string) => Promise<unknown>) {
  const events: BisectionEvent[] = [];
  for await (const event of eventsOf<BisectionEvent>(await request(`/bisections/${id}`, { method: 'POST' }))) {
    if (event.type === 'started') await onStart?.(event.runId);
    events.push(event);
  }
  return events;
}

it('bisects a session without starting what it names, and packs a reproducer', async () => {
  const trap = `#!/bin/sh\ntouch '${join(folder, 'started')}'\n`;
  for (const name of ['spirv-opt', 'spirv-val']) writeFileSync(join(folder, name), trap, { mode: 0o755 });
  const optimizer = { name: 'spirv-opt', version: '1.0', path: join(folder, 'spirv-opt') };
  const id = save({ ...recordPlanted([harmless(1), [commute('term')]]), optimizer, flags: ["--x'; touch y"] });
  expect(await json(`/bisections/${id}`)).toBeNull();
  expect((await request(`/bisections/${id}/reproducer`)).status).toBe(404);

  const events = await search(id);
  expect(events.map(({ type }) => type)).toContain('progress');
  const bisection = { verdict: 'broken', culprit: { passNumber: 2, kind: 'behaviour' } };
  expect(events.at(-1)).toMatchObject({ type: 'bisected', bisection });
  expect(await json(`/bisections/${id}`)).toMatchObject(bisection);
  expect(existsSync(join(folder, 'started'))).toBe(false);

  const files = unzipSync(new Uint8Array(await (await request(`/bisections/${id}/reproducer`)).arrayBuffer()));
  const [before, after] = ['before', 'after'].map((name) => readRunnable(files[`reproducer/${name}.spv`]).ir);
  const input = parseScene(files['reproducer/input.json']);
  expect(compareBehaviour(before, after, { input, inputs: 1 }).verdict).toBe('differs');
  expect(strFromU8(files['reproducer/README.txt'])).toContain(`bisect '--x'\\''; touch y' original.spv`);
  expect(strFromU8(files['reproducer/reproducer.json'])).not.toContain(folder);
});

it('can be cancelled, and then keeps no answer', async () => {
  const id = save(recordPlanted([[commute('term')]]));
  const events = await search(id, (runId) => Promise.resolve(request(`/runs/${runId}/cancel`, { method: 'POST' })));
  expect(events.at(-1)).toEqual({ type: 'cancelled' });
  expect(await json(`/bisections/${id}`)).toBeNull();
});

it('knows no session that the history lacks', async () => {
  expect((await request('/bisections/999', { method: 'POST' })).status).toBe(404);
});

it('judges by the picture on request, and keeps that answer apart', async () => {
  const scene = { description: JSON.stringify({ size: [8, 4] }), files: new Map() };
  const id = save({ ...recordPlanted([[commute('slope')]], GRADIENT), scene });
  await (await request(`/bisections/${id}?by=picture`, { method: 'POST' })).text();
  expect(await json(`/bisections/${id}?by=picture`)).toMatchObject({ culprit: { pixel: { x: 7, y: 0, changed: 32 } } });
  expect(await json(`/bisections/${id}`)).toBeNull();
});
