import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import type { RowEvent } from '../../../../src/main/features/survey/row-sessions';
import type { Session } from '../../../../src/main/store/history/session';
import type { Rerun } from '../../../../src/main/toolchains/optimizers/rerun';
import type { OptimizerStatus } from '../../../../src/main/toolchains/optimizers/status';
import { eventsOf, openWorkbench, upload } from '../../../support/api';
import { VALID_TEXT } from '../../../support/spirscope';
import { hasTool } from '../../../support/tools';
import { scratchFolder } from '../../store/fixtures';
import { writeStandIn } from '../../toolchains/spirv-opt/stand-in';

const FAITHFUL = 'exec "$REAL" "$@"';
/** Well within the 30 s after which a probe ends by itself. */
const WAIT = 20_000;

describe.runIf(hasTool('spirv-opt') && process.platform !== 'win32')('optimizers in the API', () => {
  const { folder, request, json, start, run } = openWorkbench();
  const send = (method: string, path: string, body?: object) =>
    request(path, { method, headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(body) });
  const add = async (path: string, name = '') => (await send('PUT', '/optimizers', { path, name })).json() as unknown;
  const list = async () => (await lastOf<{ statuses: OptimizerStatus[] }>(request('/optimizers'))).statuses;
  const standIn = (body = FAITHFUL) => writeStandIn(join(scratchFolder(), 'opt'), body);
  const lastOf = async <Event>(response: Response | Promise<Response>) => {
    let last: Event | undefined;
    for await (last of eventsOf<Event>(await response));
    return last!;
  };
  async function record(optimizer: string, flags: string[]) {
    const last = (await run({ ...upload(VALID_TEXT), optimizer }, flags)).at(-1);
    if (last?.type !== 'saved') throw new Error(JSON.stringify(last));
    return last.sessionId;
  }

  beforeEach(() => {
    rmSync(join(folder, 'settings.json'), { force: true });
    vi.stubEnv('PATH', '').stubEnv('VULKAN_SDK', '');
  });
  afterEach(() => void vi.unstubAllEnvs());

  it('finds those of the SDK and of PATH, and lists a file once when it is given a name', async () => {
    const [sdk, other] = [scratchFolder(), scratchFolder()];
    mkdirSync(join(sdk, 'bin'));
    const [first, second] = [join(sdk, 'bin'), other].map((place) => writeStandIn(join(place, 'spirv-opt'), FAITHFUL));
    vi.stubEnv('VULKAN_SDK', sdk).stubEnv('PATH', other);
    expect(await list()).toMatchObject([
      { path: second, origin: 'PATH' },
      { path: first, origin: 'the Vulkan SDK' },
    ]);
    await add(first, 'sdk');
    rmSync(second);
    expect(await list()).toMatchObject([{ path: first, name: 'sdk', origin: 'the settings' }]);
    rmSync(first);
    expect(await list()).toEqual([
      { path: first, name: 'sdk', origin: 'the settings', problem: `${first}: no such file or directory` },
    ]);
  });

  it('lists the others while one hangs, and ends it when the page stops listening', async () => {
    const [sound, hung] = [standIn(), join(scratchFolder(), 'hung')];
    writeFileSync(hung, '#!/bin/sh\necho $$ > "$0.pid"; exec /bin/sleep 600', { mode: 0o755 });
    const expectEnd = async (stop: () => Promise<unknown>) => {
      const pid = await vi.waitUntil(
        () => existsSync(`${hung}.pid`) && Number(readFileSync(`${hung}.pid`, 'utf8')),
        WAIT,
      );
      await stop();
      await vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow('ESRCH'), WAIT);
      rmSync(`${hung}.pid`);
    };
    const adding = await send('POST', '/optimizers', { path: hung });
    await expectEnd(() => adding.body!.cancel());
    expect(await list()).toEqual([]);

    writeFileSync(join(folder, 'settings.json'), JSON.stringify({ optimizers: [{ path: hung }, { path: sound }] }));
    const events = eventsOf(await request('/optimizers'));
    await events.next();
    expect((await events.next()).value).toMatchObject({ statuses: [{ isWaiting: true }, { isWaiting: true }] });
    expect((await events.next()).value).toMatchObject({ statuses: [{ path: hung, isWaiting: true }, { build: {} }] });
    await expectEnd(() => events.return(undefined));

    await json(`/optimizers/rerun?session=${await record(sound, ['--ccp'])}`);
    expect(existsSync(`${hung}.pid`)).toBe(false);
  });

  it('refuses what is not spirv-opt, and a name that --optimizer could mistake', async () => {
    const [first, second] = [standIn(), standIn()];
    await add(first, 'old');
    const refusals = [
      await add(process.execPath),
      await add(second, 'old'),
      await add(second, 'builtin'),
      await add(second, 'a/b'),
    ];
    expect(refusals).toEqual(
      ['not spirv-opt', 'already the name', 'the built-in optimizer', 'no slash'].map((text) => ({
        message: expect.stringContaining(text) as string,
      })),
    );
    expect(await list()).toHaveLength(1);
  });

  it("offers the binary's own passes, and its presets as flags that it takes", async () => {
    const path = standIn();
    await add(path);
    const { passes, presets, targetEnvs } = (await list())[0].build!.catalog;
    const parameterOf = (pass: string) => passes.find(({ name }) => name === pass)!.parameter;
    expect(
      ['loop-unswitch', 'loop-fission', 'scalar-replacement'].map((pass) => parameterOf(pass)?.isRequired),
    ).toEqual([undefined, true, false]);
    expect(passes.map(({ name }) => name)).not.toContain('preserve-bindings');
    expect(targetEnvs).toContain('opengl4.5');
    expect(presets.map(({ flag }) => flag)).toEqual(['-O', '-Os', '--legalize-hlsl']);
    const rerun = await json<Rerun>(`/optimizers/rerun?session=${await record(path, ['--legalize-hlsl'])}`);
    expect(rerun).toMatchObject({ optimizer: path, options: ['--before-hlsl-legalization'] });
    expect(rerun.passFlags).toHaveLength(presets[2].passFlags.length);
    const copy = await record(path, [...rerun.passFlags.filter((flag) => flag !== null), ...rerun.options]);
    expect((await json<Session>(`/sessions/${copy}`)).failure).toBeUndefined();
  });

  it('starts no program because a session or a request names it', async () => {
    const path = standIn();
    await add(path);
    const id = await record(path, ['--ccp']);
    await send('DELETE', `/optimizers?path=${encodeURIComponent(path)}`);
    rmSync(`${path}.log`);

    await json(`/sessions/${id}`);
    const rerun = await json<Rerun>(`/optimizers/rerun?session=${id}`);
    expect([rerun.optimizer, rerun.note]).toEqual(['builtin', expect.stringContaining('not among your optimizers')]);
    const side = { id: path, flags: '-O' };
    expect((await start({ kind: 'session', id: String(id), optimizer: path }, [])).status).toBe(400);
    expect((await send('POST', '/surveys', { folder, optimizer: side, against: side })).status).toBe(400);
    expect(existsSync(`${path}.log`)).toBe(false);
  });

  it('runs a session again with the same build wherever it is, and says when a file holds another', async () => {
    const [first, copy] = [standIn(), standIn()];
    await add(first);
    const rerun = `/optimizers/rerun?session=${await record(first, ['--ccp'])}`;
    appendFileSync(first, '# upgraded\n');
    expect(await json(rerun)).toMatchObject({
      optimizer: first,
      note: expect.stringContaining('has changed since') as string,
    });
    await add(copy);
    expect(await json(rerun)).toEqual({ optimizer: copy, passFlags: ['--ccp'], options: [] });
  });

  it("records a survey's row once, and not from a file that has changed", async () => {
    const [path, shaders] = [standIn(), scratchFolder()];
    await add(path, 'old');
    for (const name of ['a.spvasm', 'b.spvasm']) writeFileSync(join(shaders, name), VALID_TEXT);
    const form = {
      folder: `"${shaders}"`,
      optimizer: { id: 'builtin', flags: '-O' },
      against: { id: path, flags: '--ccp' },
    };
    const { id: surveyId } = await json<{ id: number }>('/surveys', form);
    await expect.poll(() => json(`/folder-runs/${surveyId}`), { timeout: 20_000 }).toMatchObject({ status: 'done' });
    const open = (file: string) => lastOf<RowEvent>(send('POST', `/surveys/${surveyId}/sessions?file=${file}`));

    const saved = (await open('a.spvasm')) as Extract<RowEvent, { type: 'saved' }>;
    expect(await json(`/sessions/${saved.sessions.against}`)).toMatchObject({
      optimizer: { name: 'old' },
      flags: ['--ccp'],
    });
    expect(await open('a.spvasm')).toEqual(saved);
    await send('DELETE', `/sessions/${saved.sessions.optimizer}`);
    expect(await open('a.spvasm')).toMatchObject({ sessions: { against: saved.sessions.optimizer + 1 } });
    appendFileSync(join(shaders, 'b.spvasm'), '; edited\n');
    expect(await open('b.spvasm')).toMatchObject({
      type: 'failed',
      message: expect.stringContaining('has changed') as string,
    });
    await send('DELETE', `/sessions/${saved.sessions.optimizer + 1}`);
    await send('DELETE', `/optimizers?path=${encodeURIComponent(path)}`);
    expect(await open('a.spvasm')).toMatchObject({
      message: expect.stringContaining('not among your optimizers') as string,
    });
  });
});
