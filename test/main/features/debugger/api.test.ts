import { beforeAll, describe, expect, test } from 'vitest';
import type { Input, InputValue } from '../../../../src/core/exec';
import type * as Models from '../../../../src/main/features/debugger/models';
import { samplePath } from '../../../../src/main/features/record/samples';
import { AVERAGE, averageInput, compile } from '../../../core/tools/debugger/support';
import { upload } from '../../../support/api';
import { hasTool } from '../../../support/tools';
import { byName, openDebugger, textOf } from './support';

const { json, folder, record, lastEvent, trace } = openDebugger();

describe.skipIf(!hasTool('glslangValidator'))('a shader with source', () => {
  const FINE = averageInput([1, 3, 0, 1], 2);
  const BROKEN = averageInput([1, 0, 5, 0], 3);
  const OPTIMIZED = { pass: 3 };
  let id: number;
  beforeAll(async () => {
    const flags = ['--inline-entry-points-exhaustive', '--ssa-rewrite', '--eliminate-dead-code-aggressive'];
    id = await record(upload(compile(folder, 'average.frag', AVERAGE, '-gVS'), 'average.spv'), flags);
  });

  test('it steps by lines into, over and out of a call, and back', async () => {
    const { toLine, stop, variables } = await trace(id, FINE);
    const call = await toLine(11);
    const step = (from: Models.StopView, move: 'into' | 'over' | 'out' | 'back' | 'back-over') =>
      stop({ to: 'step', from: from.position, move, byLine: true });
    const inside = await step(call, 'into');
    expect(inside.stack.map(({ source }) => source?.line)).toEqual([6, 11]);
    expect(await variables(inside)).toMatchObject({ a: '1', b: '2' });
    expect(await variables(inside, 1)).toMatchObject({ sum: '0', i: '0', weights: '1 ? ? 1' });
    const after = await step(call, 'over');
    expect([after.source?.line, (await variables(after)).part]).toEqual([12, '0.5']);
    expect((await step(inside, 'out')).stack).toHaveLength(1);
    expect((await step(after, 'back')).position).toBe(inside.position);
    expect((await step(after, 'back-over')).position).toBe(call.position);
  });

  test('a line breakpoint is hit once a round, in both directions', async () => {
    const { toLine, variables, summary } = await trace(id, FINE);
    const first = await toLine(11);
    const second = await toLine(11, first.position);
    expect([second.isAtBreakpoint, await variables(second)]).toMatchObject([true, { i: '1', sum: '0.5' }]);
    expect(await toLine(11, second.position)).toMatchObject({ isAtBreakpoint: false, position: summary.length - 1 });
    expect((await toLine(11, second.position, -1)).position).toBe(first.position);
  });

  test('a loop begins its line once a round, and once more to leave', async () => {
    const { ask, summary } = await trace(id, FINE);
    const counts = await ask<[number, number][]>(`lines?file=0&position=${summary.length - 1}`);
    expect(Object.fromEntries(counts)).toMatchObject({ 6: 2, 9: 1, 10: 3, 11: 2, 12: 2, 14: 1 });
  });

  test('variables keep their names once they are SSA values, and a stop carries over', async () => {
    const before = await trace(id, FINE);
    const second = await before.toLine(12, (await before.toLine(12)).position);
    const { stop, variables } = await trace(id, FINE, OPTIMIZED);
    const like = await stop({ to: 'landmark', ...second.landmark });
    expect([like.source?.line, await variables(like)]).toMatchObject([12, { i: '1', part: '0.75' }]);
    expect(await variables(await stop({ to: 'end' }))).toMatchObject({ sum: '1.25', i: '2', color: '1 2.5 7 4' });
  });

  test('values and the path are counted up to the position', async () => {
    const { ask, toLine, summary } = await trace(id, FINE);
    const listing = await ask<Models.ListingRow[]>('listing?from=0&count=999');
    expect(listing).toHaveLength(summary.rowCount);
    const progress = (position: number) =>
      ask<Models.Progress[]>('progress', { position, uids: listing.map(({ uid }) => uid) });
    const { uid } = listing.find((row) => textOf(row).includes('FDiv'))!;
    const [early, late] = [await progress((await toLine(12)).position), await progress(summary.length - 1)];
    expect([early, late].map((all) => all.find((each) => each.uid === uid))).toMatchObject([
      { count: 1, text: '0.5' },
      { count: 2, text: '0.75' },
    ]);
    expect(
      late
        .filter(({ exits }) => exits?.length === 2)
        .map(({ count, exits }) => [count, exits!.map(([, times]) => times)]),
    ).toEqual([[3, [2, 1]]]);
  });

  test.for([{}, OPTIMIZED])('a NaN leads back to the division of the round that made it (%o)', async (moment) => {
    const { origin, stop, summary } = await trace(id, BROKEN, moment);
    const { links, ending, operands } = await origin(0, 1);
    const maker = links.at(-1)!;
    expect([ending.kind, textOf(maker), maker.source?.line]).toEqual(['computed', expect.stringContaining('FDiv'), 6]);
    expect(Object.values(byName(operands))).toEqual(['0', '0']);
    expect((await stop({ to: 'position', position: maker.position })).landmark.occurrence).toBe(2);
    expect(summary.firstNaN?.position).toBe(maker.position);
  });

  test('other outputs lead to an input, a constant, or what computed them', async () => {
    const { origin } = await trace(id, BROKEN);
    expect((await origin(0, 0)).ending).toEqual({ kind: 'input', name: 'weights.x' });
    expect((await origin(0, 2)).ending).toEqual({ kind: 'constant', name: '%float_7' });
    expect(textOf((await origin(0, 3)).links.at(-1)!)).toContain('FAdd');
  });

  test('a step of a pass runs, and a saved input gives the same run with another seed', async () => {
    const first = await trace(id, { seed: 4 }, { pass: 2, step: 1 });
    const saved = await json<Input>('/debugger/inputs', await first.ask<object>('input-file'));
    const outputs = async (input: Input) => byName(await (await trace(id, input)).page('outputs'));
    expect(await outputs({ ...saved, seed: 9 })).toEqual(byName(await first.page('outputs')));
    expect(await outputs({ seed: 9 })).not.toEqual(await outputs(saved));
  });

  test('a trail goes on into the invocation that wrote, and faults have their places', async () => {
    const source = `#version 450
      layout(local_size_x = 2) in;
      layout(binding = 0) buffer Data { float results[2]; int index; };
      shared float slots[2];
      void main() {
        uint me = gl_LocalInvocationIndex;
        float unset[2];
        slots[me] = me == 0 ? unset[1] * 2.0 : 3.0;
        barrier();
        results[me] = slots[1 - me];
        unset[index] = 1.0;
      }`;
    const session = await record(upload(compile(folder, 'swap.comp', source), 'swap.spv'), []);
    const input: Input = { values: [{ at: 'set 0 binding 0', offset: 8, type: 'i32', value: 5 }] };
    const [zero, one] = [await trace(session, input), await trace(session, input, { invocation: 1 })];
    expect(byName(await one.page('outputs'))).toEqual({ 'results[0]': '3', 'results[1]': 'undefined' });
    const { ending } = await one.origin(1, 0);
    const next = ending.kind === 'written' ? ending.next[0].from : undefined;
    expect(next?.invocation).toBe(0);
    expect((await zero.ask<Models.OriginView>('origin', next)).ending).toEqual({ kind: 'unwritten', name: 'unset[1]' });
    const [finding] = zero.summary.findings;
    expect(finding).toMatchObject({ kind: 'out-of-range-write', invocation: 0, count: 2 });
    const at = await zero.stop({ to: 'position', position: finding.position });
    expect([textOf(at), at.source?.line]).toEqual([expect.stringMatching(/^Store/), 11]);
  });
});

describe('a sample', () => {
  let id: number;
  beforeAll(async () => {
    id = await record({ kind: 'path', path: samplePath('lighting.frag.spv') }, []);
  });

  test('the search finds inputs that reach the blocks that it says', async () => {
    const event = await lastEvent<Models.SearchEvent>('searches', { sessionId: id, pass: 0, input: {} });
    if (event.type !== 'found') throw new Error(event.type);
    const { found, covered } = event.search;
    expect(covered).toBeGreaterThan(found[0].blockUids.length);
    const { input, blockUids } = found.at(-1)!;
    expect((await trace(id, input)).summary.coverage.covered).toBe(blockUids.length);
  });

  test('a loop that is all on one line begins it in each round', async () => {
    const input: Input = { seed: 3, values: [{ at: 'set 0 binding 0', offset: 12, type: 'i32', value: 3 }] };
    const { ask, summary } = await trace(id, input);
    const counts = await ask<[number, number][]>(`lines?file=0&position=${summary.length - 1}`);
    expect(Object.fromEntries(counts)).toMatchObject({ 65: 1, 66: 4 });
  });

  test('inputs are filtered', async () => {
    const rows = await (await trace(id, {})).page<InputValue>('inputs', 'filter=uv');
    expect(rows.map(({ name }) => name)).toEqual(['uv.x', 'uv.y']);
  });

  test('what cannot be done is refused by name', async () => {
    await expect(trace(id, {}, { invocation: 1 })).rejects.toThrow('there is no invocation 1: the run has 1');
    await expect(trace(id, { entry: 'other' })).rejects.toThrow('no entry point other');
    await expect(json('/debugger/inputs', { text: '{"seed": -1}' })).rejects.toThrow(/400.*seed/);
    await expect(json('/debugger/traces/gone/stop', { to: 'end' })).rejects.toThrow(/404.*no longer kept/);
    const { stop, ask } = await trace(id, {});
    await expect(stop({ to: 'position', position: 1e6 })).rejects.toThrow(/404.*ran only/);
    await expect(ask('origin', { invocation: 0, position: 0, part: 'result', index: 0 })).rejects.toThrow(
      /404.*no such value/,
    );
  });
});
