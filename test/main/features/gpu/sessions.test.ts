import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { writeBinary } from '../../../../src/core/spirv/binary';
import type { GpuChoice, PlotEvent, ViewEvent } from '../../../../src/main/features/gpu/models';
import { sha256 } from '../../../../src/main/platform/hash';
import { History } from '../../../../src/main/store/history/history';
import { builtInOptimizer } from '../../../../src/main/toolchains/optimizers/built-in';
import { eventsOf, openWorkbench } from '../../../support/api';
import { hasRadv, NAVI21, sampleModule } from '../../../support/gpu';
import { INVALID } from '../../../support/shaders';

const { folder, json, request } = openWorkbench();
const history = new History(join(folder, 'history.db'));
afterAll(() => history.close());

/** The second pass changes nothing. */
const flags = ['--strip-debug', '--strip-debug', '--ssa-rewrite'];
const recording = builtInOptimizer.record({ fileName: 'a.spv', bytes: sampleModule('particles.comp'), flags });

async function post<Event>(path: string, body: object) {
  const init = { method: 'POST', headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(body) };
  const events: Event[] = [];
  for await (const event of eventsOf<Event>(await request(`/gpu-sessions/${path}`, init))) events.push(event);
  return events;
}

async function plot(gpu: GpuChoice, session: number, passes: number[]) {
  const events = await post<PlotEvent>('plot', { gpu, modules: passes.map((pass) => ({ session, pass })) });
  expect(events.at(-1)).toEqual({ type: 'plotted' });
  return events.flatMap((event) => (event.type === 'progress' ? [event.points] : []));
}

async function view(gpu: GpuChoice, id: number | string, pass: number | string) {
  const last = (await post<ViewEvent>(`${id}/passes/${pass}`, { gpu, code: true })).at(-1);
  if (last?.type !== 'measured') throw new Error(JSON.stringify(last));
  return last.view;
}

describe.runIf(hasRadv())('with a driver', () => {
  it('a plot measures each module once, and is stored', async () => {
    const session = history.save(recording);
    const [stored, ...measured] = await plot(NAVI21, session, [2, 1, 3, 0]);
    expect(stored).toEqual([]);
    const points = measured.flat().sort((a, b) => a.indices[0] - b.indices[0]);
    expect(points).toMatchObject([[0, 1], [2], [3]].map((indices) => ({ indices, metrics: { spills: 0 } })));
    expect(await plot(NAVI21, session, [2, 1, 3, 0])).toEqual([points]);
  });

  it('a view sets a pass, a step or a session against the right module', async () => {
    const [a, b] = [history.save(recording), history.save(recording)];
    const { before, entries } = await view(NAVI21, a, 3);
    expect(before).toMatchObject({ place: { session: a, pass: 2 }, hasCode: true });
    expect(entries[0].after!.executables[0].code).toContain('s_endpgm');
    expect(entries[0].counterparts[0].runs![0][0]).toBeGreaterThan(0);
    expect((await view(NAVI21, a, 0)).before).toBeUndefined();
    expect(await view(NAVI21, a, '3.1')).toMatchObject({
      before: { place: { pass: 1 } },
      after: { place: { pass: 3, step: 1 } },
    });
    expect(await view(NAVI21, `${a}-${b}`, 3)).toMatchObject({
      before: { place: { session: a, pass: 3 } },
      after: { place: { session: b, pass: 3 } },
    });
  });

  it('an invalid module has a reason in place of figures', async () => {
    const bytes = Buffer.from(INVALID);
    const session = history.save(
      builtInOptimizer.record({ fileName: 'a.spvasm', bytes, flags: ['--skip-validation'] }),
    );
    const { after, entries } = await view(NAVI21, session, 0);
    expect(entries).toEqual([]);
    expect(after.failure).toMatch(/valid/);
    expect((await plot(NAVI21, session, [0])).flat()).toEqual([{ indices: [0], metrics: {}, failure: after.failure }]);
  });
});

it('stored results show without their driver, and what is not stored says so', async () => {
  const session = history.save(recording);
  const target = { name: 'some-gpu', description: 'A GPU', driver: 'its driver 1.0', kind: 'gpu' } as const;
  const metrics = { vgprs: 9 };
  history.gpu.save(session, 2, {
    moduleHash: sha256(writeBinary(history.snapshot(session, 2).words)),
    target,
    metrics,
    entryPoints: [{ name: 'main', stage: 'GLCompute', metrics, executables: [], assumed: [] }],
    hasCode: false,
    wasInterrupted: false,
  });
  expect(await json(`/gpu-sessions/stored?ids=${session},999`)).toEqual([target]);
  const lack = 'this pass has no stored figures; measuring needs a target of this machine';
  for (const gpu of [target, { name: target.name }]) {
    expect((await plot(gpu, session, [1, 0])).flat()).toEqual([
      { indices: [0], metrics },
      { indices: [1], metrics: {}, failure: lack },
    ]);
  }
  expect(await view(target, session, 1)).toMatchObject({
    before: { failure: lack },
    entries: [{ after: { metrics } }],
  });
  expect((await view(target, session, '3.1')).after.failure).toContain('whole passes only');
  await expect(view({ name: 'no-such-gpu' }, session, 1)).rejects.toThrow('is not a target here');
  await expect(view(target, session, 4)).rejects.toThrow('has no pass 4');
});
