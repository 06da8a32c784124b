import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, copyFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { describe, expect, it, onTestFinished } from 'vitest';
import { readSessionFile } from '../../../src/main/store/session-file/read';
import { BIN } from '../../support/spirscope';
import { openHistory, scratchFolder } from './fixtures';
import expected from './format-1.json';

/** Root may write anywhere, unless it gives up that right. */
const NODE = [
  ...(process.getuid?.() === 0 ? ['setpriv', '--bounding-set=-dac_override', '--inh-caps=-dac_override'] : []),
  process.execPath,
];

function readOnlyFormat1(what: 'file' | 'folder') {
  const folder = scratchFolder();
  const path = join(folder, 'history.db');
  copyFileSync(join(import.meta.dirname, 'format-1.db'), path);
  const place = what === 'file' ? path : folder;
  const allow = () => chmodSync(place, 0o700);
  chmodSync(place, 0o500);
  onTestFinished(allow);
  return { folder, path, allow, command: (...args: string[]) => [...NODE.slice(1), BIN, '--db', path, ...args] };
}

describe.skipIf(process.platform === 'win32')('a history of format 1', () => {
  it('in a read-only folder is exported whole, and left as it is', () => {
    const { folder, path, command } = readOnlyFormat1('folder');
    const before = readFileSync(path);
    const { status, stdout, stderr } = spawnSync(NODE[0], command('export', '1', '-o', '-'));
    expect(status, String(stderr)).toBe(0);
    const { history } = openHistory();
    expect(history.session(history.save(readSessionFile(stdout)))).toMatchObject(expected.session);
    expect([readdirSync(folder), readFileSync(path).equals(before)]).toEqual([['history.db'], true]);
  });

  it('in a read-only file is served, and takes changes as soon as it is writable', async () => {
    const { folder, path, allow, command } = readOnlyFormat1('file');
    const host = spawn(NODE[0], command('serve', '--port', '0'), { stdio: ['ignore', 'pipe', 'ignore'] });
    const exit = once(host, 'exit');
    try {
      const [address] = (await Promise.race([once(createInterface(host.stdout), 'line'), exit])) as [string];
      expect(address).toMatch(/^http:/);
      const ask = async (route: string, init?: RequestInit) =>
        (await fetch(address.replace('/?', `/api${route}?`), init)).json() as Promise<unknown>;
      const rename = () =>
        ask('/sessions/1', { method: 'PATCH', headers: { 'Content-Type': 'application/json' }, body: '{"name":"b"}' });
      expect(await ask('/sessions/1')).toMatchObject(expected.session);
      expect(await ask('/sessions/1/passes/1/overview')).not.toHaveProperty('message');
      expect(await rename()).toEqual({ message: expect.stringContaining('is read-only') as string });
      expect(readdirSync(folder)).toEqual(['history.db']);

      // As the first release left them beside a read-only history.
      writeFileSync(`${path}-wal`, '', { mode: 0o400 });
      writeFileSync(`${path}-shm`, Buffer.alloc(32768), { mode: 0o400 });
      allow();
      expect(await rename()).toMatchObject({ name: 'b' });
      expect(openHistory(path).history.session(1).name).toBe('b');
    } finally {
      host.kill();
      await exit;
    }
  });
});
