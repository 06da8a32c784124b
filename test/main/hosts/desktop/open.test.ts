import { chmodSync } from 'node:fs';
import type { RequestListener } from 'node:http';
import { describe, expect, test, vi } from 'vitest';
import { READY_LINE } from '../../../../src/main/hosts/desktop/launch-request';
import { packageRoot } from '../../../../src/main/platform/paths';
import { launch, localServer, sessionsAt } from '../browser/launch';
import { workspace } from '../../../support/spirscope';

/** Runs `open in.spv` where a shell script stands for Electron's runtime, or where there is none. */
function open(script: string | undefined, env: NodeJS.ProcessEnv = {}) {
  const space = workspace(script === undefined ? {} : { 'runtime/electron': `#!/bin/sh\n${script}` });
  const { path } = space;
  if (script !== undefined) chmodSync(path('runtime/electron'), 0o755);
  const settings = {
    DISPLAY: ':0',
    ELECTRON_OVERRIDE_DIST_PATH: path('runtime'),
    electron_config_cache: path('cache'),
  };
  const running = launch(['--db', path('history.db'), 'open', path('in.spv')], {
    ...settings,
    TMPDIR: path('.'),
    ...env,
  });
  return { ...space, ...running };
}

/** Returns what it said. */
async function expectServing({ url, stop }: ReturnType<typeof open>) {
  const address = await url();
  expect(address.hash).toBe('#/session/1');
  expect(await sessionsAt(address)).toMatchObject([{ fileName: 'in.spv' }]);
  const { status, stderr } = await stop();
  expect(status).toBe(0);
  return stderr;
}

const mirror = async (listener: RequestListener) => ({
  ELECTRON_MIRROR: `http://127.0.0.1:${await localServer(listener)}/`,
});

describe.runIf(process.platform === 'linux')('open', () => {
  test('starts Electron on the recorded session', async () => {
    const { ended, read, path } = open('printf "%s\\n" "$@" "[$ELECTRON_RUN_AS_NODE]" > "$0.args"', {
      ELECTRON_RUN_AS_NODE: '1',
    });
    expect(await ended).toEqual({ status: 0, stderr: '' });
    expect(read('runtime/electron.args').toString()).toBe(
      `${packageRoot}\n--db=${path('history.db')}\n--session=1\n[]\n`,
    );
  });

  test('serves where there is no display', async () => {
    expect(await expectServing(open('exit 0', { DISPLAY: '' }))).toContain('cannot start: there is no display.');
  });

  test('serves where Electron fails to start, and passes on its reason', async () => {
    const failing = open('echo "a warning" >&2; echo "[FATAL] no usable sandbox" >&2; exit 5');
    expect(await expectServing(failing)).toContain('cannot start: [FATAL] no usable sandbox.');
  });

  test('does not serve after the app has run', async () => {
    expect((await open(`echo "${READY_LINE}"; exit 5`).ended).status).toBe(1);
  });

  test('stops the app when it is stopped itself', async () => {
    const { has, stop } = open('trap \': > "$0.stopped"; exit\' TERM; : > "$0.started"; while :; do sleep 0.1; done');
    await vi.waitFor(() => expect(has('runtime/electron.started')).toBe(true), 60_000);
    expect((await stop()).status).toBe(0);
    expect(has('runtime/electron.stopped')).toBe(true);
  });

  test('serves where the download of the runtime fails', async () => {
    const env = await mirror((_, response) => response.writeHead(404).end());
    expect(await expectServing(open(undefined, env))).toMatch(/could not be downloaded \(.*404/);
  });

  test('serves while the download hangs', async () => {
    expect(await expectServing(open(undefined, await mirror(() => undefined)))).toContain('still downloading');
  });
});
