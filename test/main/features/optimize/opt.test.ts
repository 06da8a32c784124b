import { chmodSync, lstatSync, readdirSync, statSync, symlinkSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { version } from '../../../../package.json';
import { assemble, optimize, passes } from '../../../../src/core';
import { SAMPLE } from '../../store/fixtures';
import { INVALID_TEXT, VALID_TEXT, workspace } from '../../../support/spirscope';

const OPTIMIZED = Buffer.from(optimize(SAMPLE, ['-O']).binary);
const timedPasses = (report: string) =>
  report
    .trimEnd()
    .split('\n')
    .slice(1)
    .map((row) => row.trim().split(' ')[0]);

describe('the program', () => {
  it('prints its version and its help on stdout', () => {
    const { succeed } = workspace();
    expect(succeed('--version').text).toBe(`${version}\n`);
    expect(succeed('--help').text).toMatch(/opt[^]*record[^]*open[^]*serve/);
    const { text } = succeed('opt --help');
    for (const { name } of passes) expect(text).toContain(`--${name}`);
  });

  it.each([
    'frobnicate',
    'dis',
    'dis in.spv --bogus',
    'opt -O in.spv',
    'opt -O -o out.spv',
    'opt in.spv in.spv -o out.spv',
    'opt . -o out.spv',
    'opt in.spv --out-dir out',
    'as in.spv --target-env vulkan9',
    'show x -o out.spv',
    'show 1 --step 1 -o out.spv',
  ])('takes "%s" for wrong usage', (args) => {
    const { refuse, path } = workspace();
    refuse(2, args);
    expect(readdirSync(path('.'))).toEqual(['in.spv']);
  });
});

describe('opt', () => {
  it('optimizes silently and records nothing', () => {
    const { succeed, read, path } = workspace();
    expect(succeed('opt -O in.spv -o out.spv')).toMatchObject({ text: '', stderr: '' });
    expect(read('out.spv')).toEqual(OPTIMIZED);
    expect(OPTIMIZED).not.toEqual(SAMPLE);
    expect(readdirSync(path('.')).sort()).toEqual(['in.spv', 'out.spv']);
  });

  it('gives a binary of either byte order back little-endian without passes', () => {
    const { succeed } = workspace();
    expect(succeed('opt - -o -', SAMPLE).stdout).toEqual(SAMPLE);
    expect(succeed('opt - -o -', Buffer.from(SAMPLE).swap32()).stdout).toEqual(SAMPLE);
  });

  it('runs passes in order and repeated, wherever the files stand', () => {
    const { stderr } = workspace().succeed(
      'opt --merge-return -o out.spv --cfg-cleanup in.spv --time-report --merge-return',
    );
    expect(timedPasses(stderr)).toEqual(['merge-return', 'cfg-cleanup', 'merge-return']);
  });

  it('prints every module on stderr with --print-all, and gives the same output', () => {
    const { succeed } = workspace();
    const { stdout, stderr } = succeed('opt --merge-return --cfg-cleanup --print-all --validate-after-all in.spv -o -');
    const text = (binary: Uint8Array) => succeed('dis --no-header --no-indent -', binary).text;
    const after = (...flags: string[]) => optimize(SAMPLE, flags).binary;
    expect(stdout).toEqual(Buffer.from(after('--merge-return', '--cfg-cleanup')));
    expect(stderr).toBe(
      `; IR before pass merge-return\n${text(SAMPLE)}\n; IR before pass cfg-cleanup\n${text(after('--merge-return'))}\n; IR after last pass\n${text(stdout)}\n`,
    );
  });

  it('takes --target-env with = or a space, and refuses a newer binary', () => {
    const { succeed, refuse } = workspace({ 'new.spv': assemble(VALID_TEXT, { targetEnv: 'spv1.5' }) });
    expect(succeed('opt --target-env=vulkan1.1 - -o -', VALID_TEXT).stdout.readUInt32LE(4)).toBe(0x10300);
    expect(succeed('opt --target-env vulkan1.3 new.spv -o -').stdout.readUInt32LE(4)).toBe(0x10500);
    expect(refuse(1, 'opt --target-env vulkan1.1 new.spv -o -')).toMatch(/new\.spv: word 1: .*1\.5.*vulkan1\.1.*1\.3/);
  });

  it('refuses a wrong flag before it looks at the input', () => {
    expect(workspace().refuse(2, 'opt --merge-retrun missing.spv -o out.spv')).toContain(
      'did you mean --merge-return?',
    );
  });

  it('warns that a module with an unknown instruction is left as it is', () => {
    const future = Buffer.concat([
      SAMPLE.subarray(0, 28),
      Buffer.from(Uint32Array.of(0x1fff0).buffer),
      SAMPLE.subarray(28),
    ]);
    const { stdout, stderr } = workspace().succeed('opt -O - -o -', future);
    expect(stdout).toEqual(future);
    expect(stderr).toMatch(/^warning: stdin: .*left as it is\n$/);
  });
});

describe('-Oconfig', () => {
  it('reads a file as people save it, and runs its passes first', () => {
    const config =
      '\ufeff# first\r\n--merge-return --cfg-cleanup \r\n\r\n  # it\'s indented --bogus\r\n--target-env "vulkan1.3" --merge-return # why\r\n';
    const { stderr } = workspace({ config }).succeed(
      'opt --merge-blocks -Oconfig=config --time-report in.spv -o out.spv',
    );
    expect(timedPasses(stderr)).toEqual(['merge-return', 'cfg-cleanup', 'merge-return', 'merge-blocks']);
  });

  it('names the file that is wrong', () => {
    const { refuse } = workspace({ nested: '-Oconfig=nested', misspelt: '--merge-retrun' });
    expect(refuse(2, 'opt -Oconfig=nested in.spv -o -')).toMatch(/nested: -Oconfig.*only on the command line/);
    expect(refuse(2, 'opt -Oconfig=misspelt in.spv -o -')).toMatch(/misspelt: unknown flag --merge-retrun/);
    expect(refuse(1, 'opt -Oconfig=missing in.spv -o -')).toMatch(/missing: no such file/);
  });
});

describe('bad input', () => {
  const cases: [string, string | Uint8Array, RegExp][] = [
    ['an empty file', '', /word 0: .*empty/],
    ['a cut in the header', SAMPLE.subarray(0, 12), /word 3: .*truncated/],
    ['a cut in a word', SAMPLE.subarray(0, 1001), /word 250: .*truncated/],
    ['a cut in a function', SAMPLE.subarray(0, -4), /word \d+: .*truncated/],
    ['truncated text', VALID_TEXT.slice(0, -20), /line \d+/],
    ['GLSL', '#version 450\nvoid main() {}\n', /line 1.*not SPIR-V/],
    ['an image', Buffer.from('89504e470d0a1a0a0000000d', 'hex'), /word 0: not SPIR-V/],
  ];
  it.each(cases)('such as %s gets one line from every command, and no output', (_, content, cause) => {
    const { refuse, has } = workspace({ bad: content });
    for (const command of [
      'opt -O bad -o out',
      'as bad -o out',
      'dis bad -o out',
      'val bad',
      'record -O bad --db out',
    ]) {
      const message = refuse(1, command);
      expect(message).toMatch(/^error: bad: /);
      if (!command.startsWith('as') || typeof content === 'string') expect(message).toMatch(cause);
    }
    expect(has('out')).toBe(false);
  });

  it('that is invalid leaves an older output whole, unless validation is skipped', () => {
    const { refuse, succeed, read } = workspace({ 'bad.spvasm': INVALID_TEXT, 'out.spv': 'older' });
    expect(refuse(1, 'opt -O bad.spvasm -o out.spv')).toMatch(/bad\.spvasm: line 10: .*%sum = OpIAdd %int %one %half/);
    expect(refuse(1, 'opt --skip-validation --validate-after-all --cfg-cleanup bad.spvasm -o out.spv')).toMatch(
      /invalid after pass 1, --cfg-cleanup: word \d+/,
    );
    expect(read('out.spv').toString()).toBe('older');
    succeed('opt --skip-validation bad.spvasm -o out.spv');
    expect(read('out.spv')).toEqual(Buffer.from(assemble(INVALID_TEXT)));
  });

  it('cannot steer the terminal through its name', () => {
    expect(workspace().refuse(1, ['val', 'a\x1b[2J\nb'])).toContain('a\\x1b[2J\\x0ab: ');
  });
});

describe.skipIf(process.platform === 'win32')('the output', () => {
  it('may replace the input, and keeps its permissions', () => {
    const { succeed, read, path } = workspace();
    chmodSync(path('in.spv'), 0o640);
    succeed('opt -O in.spv -o in.spv');
    expect(read('in.spv')).toEqual(OPTIMIZED);
    expect(statSync(path('in.spv')).mode & 0o777).toBe(0o640);
  });

  it.each(['old.spv', 'new.spv'])('goes through a link to %s', (target) => {
    const { succeed, read, path } = workspace({ 'old.spv': 'older' });
    symlinkSync(target, path('link'));
    succeed('opt -O in.spv -o link');
    expect(lstatSync(path('link')).isSymbolicLink()).toBe(true);
    expect(read(target)).toEqual(OPTIMIZED);
  });

  it('goes into a named pipe, which stays one', () => {
    const { shell, path } = workspace();
    expect(shell('mkfifo pipe; spirscope opt in.spv -o pipe & cat pipe; wait').stdout).toEqual(SAMPLE);
    expect(statSync(path('pipe')).isFIFO()).toBe(true);
  });

  it('is appended where the shell appends /dev/stdout', () => {
    const { shell, read } = workspace({ log: 'older' });
    shell('spirscope opt in.spv -o /dev/stdout >> log');
    expect(read('log')).toEqual(Buffer.concat([Buffer.from('older'), SAMPLE]));
  });

  it('leaves an older file whole when only a part can be written', () => {
    const { shell, read, path } = workspace({ 'out.spv': 'older' });
    expect(shell('ulimit -f 1; spirscope opt in.spv -o out.spv')).toMatchObject({
      status: 1,
      stderr: 'error: out.spv: file too large\n',
    });
    expect(read('out.spv').toString()).toBe('older');
    expect(readdirSync(path('.')).sort()).toEqual(['in.spv', 'out.spv']);
  });

  it('fails when stdout is a file that takes only a part', () => {
    expect(workspace().shell('ulimit -f 1; spirscope opt in.spv -o - > out.spv')).toMatchObject({
      status: 1,
      stderr: 'error: stdout: file too large\n',
    });
  });

  it('is named when its folder is missing', () => {
    expect(workspace().refuse(1, 'opt in.spv -o no/out.spv')).toBe('error: no/out.spv: no such file or directory\n');
  });

  it('may go to a reader that leaves early', () => {
    const { shell, has } = workspace();
    expect(shell('{ spirscope dis in.spv; echo "status $?" >&2; } | true').stderr).toBe('status 0\n');
    shell('spirscope opt -O --print-all in.spv -o out.spv 2>&1 | true');
    expect(has('out.spv')).toBe(true);
  });
});
