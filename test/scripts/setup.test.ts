import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, it } from 'vitest';
import { arePackagesCurrent } from '../../scripts/packages.js';
import { packageRoot } from '../../src/main/platform/paths';
import { scratchFolder } from '../main/store/fixtures';

const read = (name: string) => readFileSync(join(packageRoot, name), 'utf8');

it.each([
  ['20.18.3', 1],
  ['20.19.0', 0],
  ['21.7.3', 1],
  ['22.11.0', 1],
  ['22.12.0', 0],
  ['24.0.0', 0],
])('on Node %s, the check before a build ends with %i', (version, expected) => {
  const check = pathToFileURL(join(packageRoot, 'scripts', 'check-node.js')).href;
  const script = `Object.defineProperty(process.versions, 'node', { value: '${version}' }); import('${check}')`;
  const { status, stderr } = spawnSync(process.execPath, ['-e', script], { encoding: 'utf8' });
  expect([status, stderr.includes(`and this is ${version}`)]).toEqual([expected, expected === 1]);
});

it('installs again when an older Node has left out a binary for this machine', () => {
  const binary = {
    version: '1',
    optional: true,
    os: [process.platform],
    cpu: [process.arch],
    engines: { node: '>=22' },
  };
  const isCurrent = (wanted: object, installed: object) => {
    const root = scratchFolder();
    mkdirSync(join(root, 'node_modules'));
    writeFileSync(join(root, 'package-lock.json'), JSON.stringify({ packages: wanted }));
    writeFileSync(join(root, 'node_modules', '.package-lock.json'), JSON.stringify({ packages: installed }));
    return arePackagesCurrent(root);
  };
  expect(isCurrent({ binary }, {})).toBe(false);
  expect(isCurrent({ binary }, { binary })).toBe(true);
  expect(isCurrent({ other: { ...binary, os: ['none'] }, libc: { ...binary, libc: ['none'] } }, {})).toBe(true);
});

it('keeps npm ci from running node-gyp, once `node scripts/mend-lockfile.js` has run', () => {
  const { packages } = JSON.parse(read('package-lock.json')) as { packages: Record<string, object> };
  expect(packages['node_modules/better-sqlite3']).toMatchObject({ gypfile: false });
});
