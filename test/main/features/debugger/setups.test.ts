import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import type { InputValue } from '../../../../src/core/exec';
import { NO_SETUP, type Setup } from '../../../../src/core/tools/debugger/setup';
import type { ListingRow, RestoredSetup } from '../../../../src/main/features/debugger/models';
import { History } from '../../../../src/main/store/history/history';
import { sample } from '../../../support/api';
import { hasTool } from '../../../support/tools';
import { openDebugger, textOf } from './support';

const { json, folder, send, record, trace } = openDebugger();
const restore = (id: number, unsaved?: unknown) => json<RestoredSetup>(`/debugger/setups/${id}/restore`, { unsaved });
const save = (id: number, setup: object) => send(`setups/${id}`, setup, 'PUT');

function withHistory(act: (history: History) => void) {
  const history = new History(join(folder, 'history.db'));
  act(history);
  history.close();
}

test('a setup comes back as it was, and one that is no setup is named', async () => {
  const id = await record(sample('lighting.frag.spv'), []);
  const setup = { ...NO_SETUP, input: { seed: 7 }, breakpoints: { uids: [300], lines: [{ file: 0, line: 9 }] } };
  expect(await restore(id)).toEqual({ setup: NO_SETUP, isSaved: true });
  await save(id, setup);
  expect((await save(id, { ...setup, invocation: -1 })).status).toBe(400);
  expect(await restore(id, 'rubbish')).toEqual({ setup, isSaved: true });
  expect(await restore(id, NO_SETUP)).toEqual({ setup: NO_SETUP, isSaved: false });
  expect((await restore(await record({ kind: 'session', id: String(id) }, []))).setup).toEqual(setup);

  withHistory(({ attachments }) => attachments.set(id, 'debugger', { sessionId: 999, fingerprint: '', setup }));
  expect((await restore(id)).setup).toMatchObject({
    input: { seed: 7 },
    breakpoints: { uids: [] },
    notes: [expect.stringContaining('a session that is gone')],
  });
  withHistory(({ attachments }) => attachments.set(id, 'debugger', { sessionId: id, fingerprint: '', setup: [] }));
  expect((await restore(id)).setup.notes).toEqual([expect.stringContaining('could not be read (setup: ')]);
});

describe.skipIf(!hasTool('glslangValidator'))('an edited shader', () => {
  const BEFORE = `#version 450
layout(location = 0) in vec2 uv;
layout(location = 1) in float depth;
layout(location = 0) out vec4 color;
layout(binding = 0) uniform Block { float gain; float tint; float unused; } u;
void main() {
  float a = uv.x / uv.y;
  float b = sqrt(depth);
  b += u.unused;
  color = vec4(a, b, u.gain, u.tint);
}`;
  const AFTER = `#version 450
layout(location = 2) in vec2 uv;
layout(location = 1) in float z;
layout(location = 0) out vec4 color;
layout(binding = 0) uniform Block { float bias; float gain; float tint; } u;
// Two lines
// more.
void main() {
  float a = uv.x / max(uv.y, u.bias);
  float b = sqrt(z);
  color = vec4(a, b, u.gain, u.tint);
}`;
  const path = join(folder, 'edited.frag');
  const open = (source: string, more = {}) => {
    writeFileSync(path, source);
    return record({ kind: 'path', path, ...more }, ['-O']);
  };
  const valuesOf = (values: readonly InputValue[]) =>
    Object.fromEntries(values.map(({ name, value }) => [name!, value]));

  test('takes values by name and breakpoints by line, and says what it could not', async () => {
    const first = await open(BEFORE);
    const values: InputValue[] = [
      { at: 'location 0 component 1', type: 'f32', value: 0 },
      { at: 'location 1 component 0', type: 'f32', value: -1 },
      { at: 'set 0 binding 0', offset: 0, type: 'f32', value: 2 },
      { at: 'set 0 binding 0', offset: 8, type: 'f32', value: 3 },
    ];
    const old = await trace(first, { values });
    const root = (await old.ask<ListingRow[]>('listing?from=0&count=99')).find((row) => textOf(row).includes('Sqrt'))!;
    const lines = [7, 9, 10].map((line) => ({ file: 0, line }));
    await save(first, { ...NO_SETUP, input: { values }, breakpoints: { uids: [root.uid], lines } } satisfies Setup);
    const read = valuesOf(await old.page<InputValue>('inputs'));

    const second = await open(AFTER, { rerunOf: String(first) });
    const { setup, isSaved } = await restore(second);
    const { page, stop } = await trace(second, setup.input);
    expect(valuesOf(await page<InputValue>('inputs'))).toEqual({
      ...{ 'uv.x': read['uv.x'], 'uv.y': 0, z: -1, 'u.gain': 2, 'u.tint': read['u.tint'] },
      'u.bias': expect.not.toBeOneOf([2, 3]) as unknown,
    });
    expect(setup.breakpoints.lines.map(({ line }) => line)).toEqual([9, 11]);
    const breakpoints = { ...setup.breakpoints, lines: [] };
    expect(textOf(await stop({ to: 'breakpoint', from: -1, direction: 1, breakpoints }))).toContain('Sqrt');
    expect([isSaved, ...setup.notes]).toEqual([
      false,
      expect.stringMatching(/^Dropped.*: u.unused = 3\.$/),
      expect.stringContaining('depth to z'),
      expect.stringContaining('uv.x, u.tint'),
      expect.stringMatching(/edited.frag:9 was cleared: its line is gone \(b \+= u.unused;\)/),
    ]);
  });
});
