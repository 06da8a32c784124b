import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { packageRoot } from '../../src/main/platform/paths';
import { APP_FOLDER } from '../../scripts/wine.js';
import { test } from './fixtures';
import { SAMPLE } from './windows';

const BIN = join(packageRoot, 'bin', 'spirscope.js');
const OPTIMIZED = execFileSync(process.execPath, [BIN, 'opt', '-O', '-', '-o', '-'], { input: SAMPLE });

test('opt gives the bytes that it gives on Linux, through files, streams and the library', async ({ windows }) => {
  await windows.succeed('opt', '-O', windows.path('in.spv'), '-o', 'out.spv');
  expect(windows.read('out.spv').equals(OPTIMIZED)).toBe(true);
  expect((await windows.start(['opt', '-O', '-', '-o', '-'], 'in.spv').ended).bytes.equals(OPTIMIZED)).toBe(true);
  const library = `import(url.pathToFileURL(${JSON.stringify(`${APP_FOLDER}\\out\\node\\library.js`)}))`;
  const script = `${library}.then(({ optimize }) => process.stdout.write(optimize(fs.readFileSync('in.spv'), ['-O']).binary))`;
  expect((await windows.startNode(['-e', script]).ended).bytes.equals(OPTIMIZED)).toBe(true);
});

test('text is read as Windows saves it', async ({ windows }) => {
  await windows.succeed('opt', '--strip-debug', 'in.spv', '-o', 'plain.spv');
  const text = (await windows.succeed('dis', 'plain.spv')).stdout.replaceAll('\n', '\r\n');
  windows.write('PLAIN.SPVASM', Buffer.from(`\uFEFF${text}`, 'utf16le'));
  await windows.succeed('diff', 'plain.spv', 'plain.spvasm');
  windows.write('flags.txt', '\uFEFF# All of it\r\n-O\r\n');
  await windows.succeed('opt', '-Oconfig=flags.txt', 'in.spv', '-o', 'out.spv');
  expect(windows.read('out.spv').equals(OPTIMIZED)).toBe(true);
});

test('-o NUL writes nowhere', async ({ windows }) => {
  for (const name of ['NUL', 'nul']) await windows.succeed('opt', '-O', 'in.spv', '-o', name);
  expect(windows.list()).toEqual(['in.spv']);
});

test('a file that another program is reading is written over', async ({ windows, hangs }) => {
  windows.write('out.spv', 'older');
  windows.startNode(['-e', `fs.openSync('out.spv', 'r'); ${hangs.script}`]);
  await hangs.expectAlive(1);
  await windows.succeed('opt', '-O', 'in.spv', '-o', 'out.spv');
  expect(windows.read('out.spv').equals(OPTIMIZED)).toBe(true);
  expect(windows.list()).toEqual(['in.spv', 'out.spv']);
});

test('no output replaces an input or the history under another spelling', async ({ windows }) => {
  await windows.succeed('record', '-O', 'in.spv');
  expect((await windows.run('analyze', 'in.spv', '-o', windows.path('IN.SPV').toLowerCase())).status).not.toBe(0);
  expect(windows.read('in.spv').equals(SAMPLE)).toBe(true);
  expect((await windows.run('show', '1', '-o', '../DATA/History.db')).status).not.toBe(0);
  expect(await windows.json('sessions')).toHaveLength(1);
});

test('a folder is optimized, surveyed and analysed on worker threads', async ({ windows }) => {
  for (const name of ['src\\a.spv', 'src\\more ü\\B.SPV']) windows.write(name, SAMPLE);
  // The second time, the output folder holds modules, and is spelt differently.
  for (const folder of ['src\\out\\', 'SRC/OUT']) await windows.succeed('opt', '-O', 'src', '--out-dir', folder);
  expect(windows.list('src\\out')).toEqual(['a.spv', 'more ü']);
  expect(windows.read('src\\out\\more ü\\B.SPV').equals(OPTIMIZED)).toBe(true);
  expect(await windows.json('survey', '-O', 'src\\more ü', '--against=builtin', '--against-flags=--ccp')).toMatchObject(
    { helped: 1 },
  );
  const { stdout } = await windows.succeed('analyze', 'src', '--format', 'sarif');
  expect(stdout).toContain('src/more%20%C3%BC/B.SPV');
});

test('a session is recorded, exported, imported and compared', async ({ windows }) => {
  expect(await windows.json('record', '-O', 'in.spv')).toMatchObject({ id: 1, filePath: windows.path('in.spv') });
  await windows.succeed('export', '1', '-o', 'a.spirscope');
  await windows.succeed('import', 'a.spirscope');
  await windows.succeed('compare', '1', '2');
  expect((await windows.succeed('show', '2', '-o', '-')).bytes.equals(OPTIMIZED)).toBe(true);
});
