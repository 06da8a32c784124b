import { expect } from '@playwright/test';
import type { Session } from '../../src/main/store/history/session';
import { runTool } from '../support/tools';
import { test } from './fixtures';
import { NODE, SAMPLE } from './windows';

const SHADER = '#version 450\r\nlayout(local_size_x = 1) in;\r\nvoid main() {}\r\n';

test('spirv-opt and spirv-val are found and run', async ({ windows, sdk }) => {
  windows.env.WINEPATH += `;"${sdk.bin}"`;
  const session = await windows.json<Session>('record', '-O', 'in.spv', '--optimizer', 'spirv-opt');
  expect(session).toMatchObject({ optimizer: { path: `${sdk.bin}\\spirv-opt.cmd` }, warnings: [] });
  expect(session.passCount).toBeGreaterThan(30);
  await windows.succeed('show', '1', '-o', 'shown.spv');
  expect(windows.read('shown.spv').equals(runTool('spirv-opt', ['-O', '-', '-o', '-'], SAMPLE).stdout)).toBe(true);
  // The first pass changes nothing, though the line ends in the source that it printed are others.
  await windows.succeed('show', '1', '--pass', '1', '-o', 'first.spv');
  await windows.succeed('diff', 'in.spv', 'first.spv');
  expect(await windows.json('val', 'shown.spv')).toMatchObject({
    checks: [{ verdict: 'valid' }, { name: 'spirv-val', verdict: 'valid' }],
  });
  expect(await windows.json('record', '--ccp', 'in.spv', '--optimizer', `${sdk.bin}\\spirv-opt`)).toMatchObject({
    optimizer: { hash: session.optimizer.hash },
  });
  expect(windows.scratchFolders()).toEqual([]);
});

test('a batch file serves as a tool, and its arguments stay text', async ({ windows }) => {
  windows.batchTool(
    '..\\bin\\dxc',
    `
    const fs = require('fs'), args = process.argv.slice(2);
    if (args.includes('-Fo')) {
      fs.writeFileSync('args.json', JSON.stringify(args));
      fs.copyFileSync('in.spv', args[args.indexOf('-Fo') + 1]);
    }`,
  );
  windows.env.WINEPATH += `;${windows.path('..\\bin')}`;
  const name = 'a & echo x (1) ^!.ps.hlsl';
  windows.write(name, '// HLSL');
  // Without a percent sign: Wine's cmd.exe expands a line twice, so no escape survives it.
  const defines = ['A=two words', 'B="quoted" & echo 1 > leak.txt', 'D=back\\', 'E=a|b<c>d^e'];
  const host = windows.start(['serve', name, ...defines.flatMap((define) => ['-D', define]), '--port', '0']);
  await expect.poll(() => host.stdout().length > 0 || host.child.exitCode !== null).toBe(true);
  host.child.kill('SIGKILL');
  expect((await host.ended).stdout, (await host.ended).stderr).toContain('#/session/1');
  const args = JSON.parse(windows.read('args.json').toString()) as string[];
  expect(args.filter((_, index) => args[index - 1] === '-D')).toEqual(defines);
  expect([args.at(-1), windows.has('leak.txt')]).toEqual([`.\\${name}`, false]);
});

test('no tool is taken from the current folder', async ({ windows }) => {
  for (const name of ['glslang', 'glslangValidator', 'spirv-opt', 'spirv-val']) {
    windows.write(`${name}.cmd`, '@echo > planted.txt\r\n');
    windows.write(`bin\\${name}.cmd`, '@echo > planted.txt\r\n');
  }
  windows.env.WINEPATH += ';.;;bin';
  windows.write('a.comp', SHADER);
  expect((await windows.run('serve', 'a.comp')).stderr).toContain('GLSL needs glslang');
  expect((await windows.run('record', '-O', 'in.spv', '--optimizer', 'spirv-opt')).stderr).toContain('neither on PATH');
  await windows.succeed('val', 'in.spv');
  expect(windows.has('planted.txt')).toBe(false);
});

test('what is no program is refused by name', async ({ windows }) => {
  const refusal = async (path: string) => (await windows.run('record', '-O', 'in.spv', '--optimizer', path)).stderr;
  expect(await refusal('.\\in.spv')).toContain('in.spv: not a program');
  expect(await refusal('.\\gone.exe')).toContain('gone.exe: no such file');
});

test('the time limit ends a batch file with what it started', async ({ windows, hangs, sdk }) => {
  const optimizer = windows.batchTool('slow opt', hangs.optimizer(sdk));
  const recording = windows.run('record', '-O', 'in.spv', '--optimizer', optimizer, '--time-limit', '15');
  await hangs.expectAlive(2);
  expect(await recording).toMatchObject({ status: 1, stderr: expect.stringContaining('time limit of 15 s') });
  await hangs.expectAlive(0);
  expect(windows.scratchFolders()).toEqual([]);
});

test('no program outlives a SpirScope that is killed', async ({ windows, hangs, sdk }) => {
  const optimizer = windows.batchTool('slow opt', hangs.optimizer(sdk));
  const { child } = windows.start(['record', '-O', 'in.spv', '--optimizer', optimizer]);
  await hangs.expectAlive(2);
  child.kill('SIGKILL');
  await hangs.expectAlive(0);
});

test('a test command gets the module, gives its status, and is ended with what it left', async ({ windows, hangs }) => {
  const bisect = async (command: string, ...more: string[]) => {
    const flags = ['--merge-return', '--strip-debug', '--ccp'];
    const { stdout, stderr } = await windows.run('bisect', ...flags, 'in.spv', '--test', command, '--json', ...more);
    expect(stdout, stderr).not.toBe('');
    return JSON.parse(stdout) as unknown;
  };
  const hasNames = `require('fs').readFileSync(process.argv[2]).includes('#version')`;
  windows.batchTool('check', `process.exit(${hasNames} ? 0 : 1)`);
  expect(await bisect('check')).toMatchObject({ culprit: { flag: '--strip-debug' } });

  // The program that hangs has lost its parent by the time it must end.
  windows.write('hang.cjs', hangs.script);
  windows.write(
    'leave it.cjs',
    `require('child_process').spawn(process.execPath, ['hang.cjs'], { detached: true, stdio: 'inherit' }).unref();
    process.exitCode = 1;`,
  );
  const verdict = await bisect(`"${NODE}" "leave it.cjs" "%SPIRSCOPE_MODULE%"`, '--time-limit', '10');
  expect(JSON.stringify(verdict)).toContain('time limit of 10 s');
  expect(hangs.startedCount).toBeGreaterThan(0);
  await hangs.expectAlive(0);
  expect((await windows.run('bisect', '-O', 'in.spv', '--test', 'echo\r\ncheck')).stderr).toContain(
    'only the first line',
  );
});
