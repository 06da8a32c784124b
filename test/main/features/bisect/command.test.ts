import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import type { Bisection } from '../../../../src/main/bisection/models';
import { BIN, workspace } from '../../../support/spirscope';
import { UP_TO_SSA_REWRITE, writeStandIn } from '../../toolchains/spirv-opt/stand-in';
import { hasTool, toolPath } from '../../../support/tools';
import { SUMS } from '../../bisection/planted';

const UNROLL = readFileSync(
  join(import.meta.dirname, '../../../core/pipeline/regressions/unroll-postincrement-exit.spvasm'),
);
const FILES = { 'sums.spvasm': SUMS, 'unroll.spvasm': UNROLL };
const ENV = '--target-env=vulkan1.1';
const DCE = '--eliminate-dead-code-aggressive';
const UNROLLING = ['--ssa-rewrite', '--loop-unroll', '--merge-blocks'];
const isPosix = process.platform !== 'win32';

function bisectIn(space: ReturnType<typeof workspace>, ...args: string[]) {
  const { status, text, stderr } = space.run(['bisect', '--json', ENV, ...args]);
  return { status, stderr, ...(JSON.parse(text) as Bisection) };
}

it('clears the built-in optimizer where spirv-opt goes wrong, and saves nothing', () => {
  const space = workspace(FILES);
  expect(bisectIn(space, ...UNROLLING, 'unroll.spvasm', '--reproducer', 'bug')).toMatchObject({
    status: 0,
    culprit: null,
  });
  expect([space.has('bug'), space.has('data')]).toEqual([false, false]);
});

it('refuses wrong usage, and a folder in which it would replace something else', () => {
  const { refuse } = workspace({ ...FILES, 'mine/README.txt': 'mine' });
  expect(refuse(2, 'bisect in.spv')).toContain('no pass is given');
  expect(refuse(1, 'bisect -O in.spv --reproducer mine')).toContain('mine: a reproducer would replace README.txt');
});

describe.runIf(hasTool('spirv-opt') && isPosix)('with spirv-opt', () => {
  it('blames loop-unroll, and the commands of the reproducer show the fault', () => {
    const space = workspace(FILES);
    const opt = toolPath('spirv-opt');
    const { status, text, stderr } = space.run([
      'bisect',
      ENV,
      ...UNROLLING,
      'unroll.spvasm',
      '--optimizer',
      opt,
      '--reproducer',
      'a/bug',
    ]);
    expect(status).toBe(1);
    expect(text).toMatch(
      /^broken: pass 2, --loop-unroll, of spirv-opt 2026.4 changes what the shader does\n.*2 before, 1 after/,
    );
    expect(stderr).toContain('the pass alone shows the fault');

    const { commands, ...facts } = JSON.parse(space.read('a/bug/reproducer.json').toString()) as { commands: string[] };
    expect(facts).toMatchObject({
      flag: '--loop-unroll',
      optimizer: { version: '2026.4' },
      culprit: { pass: 'loop-unroll' },
    });
    expect(space.read('a/bug/README.txt').toString()).toContain(commands.join('\n    '));
    const shown = space.shell(`cd a/bug; PATH='${dirname(opt)}':$PATH; ${commands.join(' && ')}`);
    expect(shown).toMatchObject({ status: 1, text: expect.stringMatching(/^differs: dst\[0\]/) as string });
  });

  it('names a pass that crashes, but only suspects one that runs out of time', () => {
    const space = workspace(FILES);
    const run = (name: string, end: string, ...more: string[]) =>
      bisectIn(
        space,
        DCE,
        '--ssa-rewrite',
        'sums.spvasm',
        '--optimizer',
        writeStandIn(space.path(name), `${UP_TO_SSA_REWRITE}; ${end}`),
        ...more,
      );
    expect(run('crashes', 'kill -SEGV $$')).toMatchObject({
      status: 1,
      culprit: { pass: 'ssa-rewrite', passNumber: 2, kind: 'crash' },
    });
    expect(run('hangs', 'sleep 600', '--time-limit', '1')).toMatchObject({ status: 3, culprit: null });
  });
});

describe.runIf(isPosix)('--test', () => {
  const FLAGS = ['--strip-debug', DCE, '--compact-ids'];

  it('gets each module as an argument that no shell has read, whatever the names', () => {
    const name = '$(touch one) "x.spvasm';
    const space = workspace({ [name]: SUMS, 'check.sh': '[ $# = 1 ] && grep -q twice "$1" || { echo gone; exit 7; }' });
    const temporary = space.path('$(touch two) `touch three` "t');
    mkdirSync(temporary);
    const script = `export TMPDIR='${temporary}'`;
    const { status, text } = space.shell(
      `${script}; spirscope bisect ${ENV} ${DCE} --strip-debug ./*.spvasm --test 'sh check.sh' --json`,
    );
    expect(status).toBe(1);
    const { culprit } = JSON.parse(text) as Bisection;
    expect(culprit).toMatchObject({
      pass: 'strip-debug',
      kind: 'test',
      message: 'the test failed with status 7: gone',
    });
    expect(JSON.stringify(culprit!.rewrite!.edits)).toContain('twice');
    expect(['one', 'two', 'three'].filter(space.has)).toEqual([]);
    expect(readdirSync(temporary)).toEqual([]);
  });

  it('of several lines shows the fault again from the reproducer, which keeps what was edited in it', () => {
    const space = workspace(FILES);
    const test = `echo 'it'\\''s \\n\t\x1b' > seen\ngrep -q twice "$SPIRSCOPE_MODULE"`;
    const args = ['--strip-debug', 'sums.spvasm', '--test', test, '--reproducer', 'bug'];
    expect(bisectIn(space, ...args).status).toBe(1);
    const { commands } = JSON.parse(space.read('bug/reproducer.json').toString()) as { commands: string[] };
    expect(commands).toEqual([expect.not.stringMatching(/\p{Cc}/u)]);
    expect(space.shell(`cd bug; ${commands[0]}`).text).toMatch(/^broken: pass 1, --strip-debug/);
    expect(space.read('bug/seen')).toEqual(space.read('seen'));
    expect(space.refuse(2, 'bisect -O bug/before.spv --reproducer bug')).toContain('bug/before.spv is an input');
    writeFileSync(space.path('bug/input.json'), '{}');
    expect(space.refuse(1, ['bisect', ...args])).toContain('a reproducer would replace input.json');
  });

  it('clears a run that it passes, and must pass on the input', () => {
    const space = workspace(FILES);
    const passing = bisectIn(space, ...FLAGS, 'sums.spvasm', '--test', 'test -s "$SPIRSCOPE_MODULE" && true');
    expect(passing).toMatchObject({ status: 0, culprit: null });
    expect(bisectIn(space, ...FLAGS, 'sums.spvasm', '--test', 'sleep 600 #', '--time-limit', '0.2')).toMatchObject({
      status: 3,
      reason: 'the test must pass on the input, but it was stopped at the time limit of 0.2 s',
    });
  });

  it('is ended by Ctrl+C, and leaves no file', async () => {
    const space = workspace(FILES);
    const test = 'echo "$$ $SPIRSCOPE_MODULE" > starting; mv starting started; exec sleep 600';
    const child = spawn(process.execPath, [BIN, 'bisect', ENV, DCE, 'sums.spvasm', '--test', test], {
      cwd: space.path('.'),
    });
    await vi.waitUntil(() => space.has('started'), { timeout: 100_000 });
    child.kill('SIGINT');
    expect(await once(child, 'exit')).toEqual([130, null]);
    const [, pid, module] = /(\d+) (.*)/.exec(space.read('started').toString())!;
    expect(() => process.kill(Number(pid), 0)).toThrow('ESRCH');
    expect(existsSync(dirname(module))).toBe(false);
  });
});
