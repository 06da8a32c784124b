import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { describe, expect, it } from 'vitest';
import type { FolderListing } from '../../../../src/main/platform/folder-listing';
import type { Command } from '../../../../src/main/platform/api/host';
import type { RunEvent } from '../../../../src/main/features/record/runs';
import { samplePath, SAMPLES } from '../../../../src/main/features/record/samples';
import type { Setup } from '../../../../src/main/features/record/setup';
import type { Session, SessionSummary } from '../../../../src/main/store/history/session';
import { ADDS_ZERO } from '../../../support/shaders';
import { eventsOf, openWorkbench, sample, upload } from '../../../support/api';

const opened: string[] = [];
const { workbench, folder, request, json, start, run } = openWorkbench({
  kind: 'desktop',
  pick: () => Promise.resolve('/picked.spv'),
  onFileOpened: (path) => opened.push(path),
});
const sessions = () => json<SessionSummary[]>('/sessions');
const latest = async () => json<Session>(`/sessions/${(await sessions())[0].id}`);
const LIGHTING = 'lighting.frag.spv';

describe('a run', () => {
  it('reports each pass, and then the saved session', async () => {
    const events = await run(upload(ADDS_ZERO), ['--simplify-instructions', '--cfg-cleanup']);
    expect(events).toMatchObject([
      { type: 'started' },
      { type: 'progress', pass: 1, passCount: 2, name: 'simplify-instructions' },
      { type: 'progress', pass: 2, passCount: 2, name: 'cfg-cleanup' },
      { type: 'saved', sessionId: (await latest()).id },
    ]);
  });

  it.each(SAMPLES)('of -O shrinks the sample $fileName to one function', async ({ fileName }) => {
    await run(sample(fileName), ['-O', '--validate-after-all']);
    const session = await latest();
    expect(session).toMatchObject({ fileName, outputCounts: { functions: 1 } });
    expect(session.inputCounts.functions).toBeGreaterThan(1);
    const { presets } = await json<Setup>('/setup');
    expect(session.passes).toHaveLength(presets.find(({ flag }) => flag === '-O')!.passFlags.length);
  });

  it('can be repeated with other flags after its file is gone', async () => {
    const path = join(folder, 'gone.spv');
    copyFileSync(samplePath(LIGHTING), path);
    await run({ kind: 'path', path }, []);
    expect(opened).toEqual([path]);
    const { id, inputCounts } = await latest();
    rmSync(path);
    await run({ kind: 'session', id: String(id) }, ['-Os']);
    expect(await latest()).toMatchObject({ id: id + 1, fileName: 'gone.spv', flags: ['-Os'], inputCounts });
  });

  it('saves nothing when it is cancelled, and the next one works', async () => {
    const before = await sessions();
    const events: RunEvent[] = [];
    for await (const event of eventsOf<RunEvent>(await start(sample(LIGHTING), Array<string>(5000).fill('-O')))) {
      const [first] = events;
      if (events.push(event) === 2 && first.type === 'started') await json(`/runs/${first.runId}/cancel`, {});
    }
    expect(events[1].type).toBe('progress');
    expect(events.at(-1)).toEqual({ type: 'cancelled' });
    expect(await sessions()).toEqual(before);
    expect((await run(sample(LIGHTING), [])).at(-1)?.type).toBe('saved');
  });

  const truncated = new Uint8Array(readFileSync(samplePath(LIGHTING)).subarray(0, 1002));
  it.each([
    ['an empty file', upload('', 'empty.spv'), [], /^empty\.spv: .*empty/],
    ['a truncated file', upload(truncated, 'cut.spv'), [], /^cut\.spv: word 250: .*truncated/],
    [
      'a misspelt opcode',
      upload('OpCapability Shader\nOpMemoryMode Logical GLSL450'),
      [],
      /^test\.spvasm: .*\b2\b.*OpMemoryMode/,
    ],
    ['a missing file', { kind: 'path', path: join(folder, 'no.spv') }, [], /no\.spv: no such file/],
    ['a folder', { kind: 'path', path: folder }, [], /: not a file$/],
    ['a deleted session', { kind: 'session', id: '999' }, [], /no session 999/],
    ['an unknown flag', sample(LIGHTING), ['--frobnicate'], /--frobnicate/],
  ])('says what is wrong with %s, and saves nothing', async (_, source, flags, message) => {
    const before = await sessions();
    expect((await run(source, flags)).at(-1)).toEqual({
      type: 'failed',
      message: expect.stringMatching(message) as string,
    });
    expect(await sessions()).toEqual(before);
  });

  it('takes only the samples that there are', async () => {
    expect((await start(sample('../../package.json'), [])).status).toBe(400);
  });
});

describe('sessions', () => {
  it('keep a file name as it is', async () => {
    const name = `<img src=x onerror=alert(1)>'; DROP TABLE sessions; é.spvasm`;
    await run(upload(ADDS_ZERO, name), []);
    expect((await latest()).fileName).toBe(name);
  });

  it('are gone from every route once deleted', async () => {
    await run(upload(ADDS_ZERO), []);
    const { id } = await latest();
    await json(`/sessions/${id}/passes/0/overview`);
    await request(`/sessions/${id}`, { method: 'DELETE' });
    expect((await sessions()).map((session) => session.id)).not.toContain(id);
    await expect(json(`/sessions/${id}/passes/0/overview`)).rejects.toThrow(
      `404 {"message":"there is no session ${id}: it was deleted, and can be restored"}`,
    );
  });

  it.each([
    ['passes/1/overview', 404],
    ['passes/-1/overview', 400],
    ['passes/0/lines?from=0&count=1000000', 400],
    ['passes/0/dominators?post=false&function=1', 404],
    ['passes/0/dominators?post=false&function=4000000000', 404],
    ['passes/0/nothing', 404],
  ])('refuse %s with a message', async (path, status) => {
    await run(upload(ADDS_ZERO), []);
    const response = await request(`/sessions/${(await latest()).id}/${path}`);
    expect([response.status, await response.json()]).toEqual([
      status,
      { message: expect.stringMatching(/\w/) as string },
    ]);
  });
});

describe('files', () => {
  const root = join(folder, 'shaders');
  mkdirSync(join(root, 'zoo'), { recursive: true });
  for (const name of ['blur10.spv', 'blur2.spv', 'Sky.spv', '.hidden']) writeFileSync(join(root, name), 'abcd');
  const list = (path: string) => json<FolderListing>(`/files?path=${encodeURIComponent(path)}`);

  it('are listed after the folders, in natural order', async () => {
    const { entries } = await list(root + sep);
    expect(entries.map(({ name }) => name)).toEqual(['..', 'zoo', 'blur2.spv', 'blur10.spv', 'Sky.spv']);
    expect(entries.slice(0, 2).map(({ path }) => path)).toEqual([folder + sep, join(root, 'zoo', sep)]);
  });

  it('are narrowed by the last part of the path', async () => {
    expect((await list(join(root, 'sk'))).entries).toEqual([
      { name: 'Sky.spv', path: join(root, 'Sky.spv'), isFolder: false, bytes: 4 },
    ]);
    await expect(list(join(root, 'absent', 'x'))).rejects.toThrow(/400 .*absent: no such file/);
  });

  it("come from the host's dialog", async () => {
    expect(await json('/files/pick', {})).toEqual({ path: '/picked.spv' });
  });
});

it('holds a command until the page listens, and passes later ones on', async () => {
  workbench.send({ type: 'open-session', id: 3 });
  const commands = eventsOf<Command>(await request('/commands'));
  expect((await commands.next()).value).toEqual({ type: 'open-session', id: 3 });
  workbench.send({ type: 'show-settings' });
  expect((await commands.next()).value).toEqual({ type: 'show-settings' });
});
