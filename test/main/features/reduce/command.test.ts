import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { disassemble, verify } from '../../../../src/core';
import type { Reduction } from '../../../../src/main/features/reduce/models';
import { BIN, INVALID_TEXT, VALID_TEXT, workspace } from '../../../support/spirscope';
import { hasTool, toolPath } from '../../../support/tools';
import { SUMS } from '../../bisection/planted';
import { writeStandIn } from '../../toolchains/spirv-opt/stand-in';

const ENV = '--target-env=vulkan1.1';
const MARKED = readFileSync(
  join(import.meta.dirname, '../../../core/pipeline/regressions/unroll-postincrement-exit.spvasm'),
  'utf8',
)
  .replace(/"(\w+)"/g, '"SECRET_$1"')
  .replace('OpSource GLSL 450', '%file = OpString "/SECRET/a.comp" $& %file "```\n// SECRET"');
const TWO_OPERATIONS = VALID_TEXT.replace('OpReturn', '%product = OpIMul %int %one %one\nOpReturn');

function reduceIn(space: ReturnType<typeof workspace>, ...args: string[]) {
  const { text } = space.succeed(['reduce', '--json', '-o', 'out.spv', ...args]);
  return { ...(JSON.parse(text) as Reduction), module: disassemble(space.read('out.spv')) };
}

it('writes nothing where there is no fault, or the usage is wrong', () => {
  const { run, refuse, has } = workspace({ 'valid.spvasm': VALID_TEXT, 'invalid.spvasm': INVALID_TEXT });
  expect(refuse(2, 'reduce -O in.spv -o in.spv')).toContain('in.spv is an input');
  expect(run('reduce --merge-blocks valid.spvasm -o out.spv')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('cleared') as string,
  });
  expect(run('reduce -O invalid.spvasm -o out.spv')).toMatchObject({
    status: 3,
    stderr: expect.stringContaining('the input is invalid') as string,
  });
  expect(has('out.spv')).toBe(false);
});

it('shrinks a loss against other flags, and leaves both as they are', () => {
  const space = workspace({ 'sums.spvasm': SUMS });
  const args = ['--merge-blocks', '--ccp', ENV, 'sums.spvasm', '--against', 'builtin', '--against-flags', '-O'];
  const { after, culprit, flags } = reduceIn(space, ...args);
  expect(culprit).toEqual({
    kind: 'worse',
    message: expect.stringMatching(/^total instructions: \d+, against \d+$/) as string,
  });
  expect([after <= 17, flags]).toEqual([true, ['--merge-blocks', '--ccp', ENV]]);
});

describe.runIf(hasTool('spirv-opt') && process.platform !== 'win32')('with spirv-opt', () => {
  const has = (opcode: string) => `'${toolPath('spirv-dis')}' "$IN" | grep -q ${opcode}`;
  const standIn = (path: string, body: string) =>
    writeStandIn(path, `for each; do case "$each" in *input.spv) IN=$each;; esac; done\n${body}\ncp "$IN" "$OUT"`);

  it('reports a miscompile with nothing of the original, and the command of the report shows it', () => {
    const space = workspace({ 'SECRET/SECRET.spvasm': MARKED });
    const mended = standIn(space.path('SECRET/mended'), '');
    space.shell(
      `mkdir -p data/spirscope; echo '{"optimizers": [{"path": "${mended}", "name": "SECRET"}]}' > settings.json`,
    );
    const optimizer = ['--optimizer', toolPath('spirv-opt'), '--reproducer', 'bug', '--db', 'history.db'];
    const result = reduceIn(
      space,
      ENV,
      '--merge-return',
      '--ssa-rewrite',
      '--loop-unroll',
      '--ccp',
      'SECRET/SECRET.spvasm',
      ...optimizer,
    );
    expect(result).toMatchObject({
      culprit: { pass: 'loop-unroll', passNumber: 3, kind: 'behaviour' },
      flags: ['--loop-unroll'],
      notes: [],
    });
    expect([result.before > 70, result.after <= 36]).toEqual([true, true]);

    const report = space.read('bug/report.md').toString();
    const saved = ['bug.spvasm', 'small.spv', 'input.json', 'reproducer.json'].map((name) => space.read(`bug/${name}`));
    expect([report, ...saved].join()).not.toMatch(/secret/i);
    expect(report).not.toMatch(/\/\w/);
    expect(report).toMatch(/expected: 2\ngot: +1\n[^]*: has the fault\n[^]*: does not have it\n[^]*\[\[unroll\]\]/);
    const [command, assembly] = ['sh', 'spirv'].map(
      (language) => new RegExp(`\`\`\`${language}\n([^\`]*)`).exec(report)![1],
    );
    const again = workspace({ 'bug.spvasm': assembly, 'input.json': space.read('bug/input.json') });
    const tools = dirname(toolPath('spirv-opt'));
    const { status, text } = again.shell(
      `PATH='${tools}':$PATH; ${command.trim()} && spirscope verify bug.spv out.spv --input input.json`,
    );
    expect({ status, text }).toEqual({ status: 1, text: expect.stringContaining('differs') as string });
  });

  it('does not slip into another crash, and fences what the optimizer says', () => {
    const space = workspace({ 'two.spvasm': TWO_OPERATIONS });
    const body = `${has('OpIAdd')} && { echo "/SECRET/opt: $$: \\\`\\\`\\\` sum" >&2; exit 9; }; echo other >&2; exit 9`;
    const optimizer = standIn(space.path('opt'), `case "$*" in *--ccp*) ${body};; esac`);
    const args = [
      '--merge-blocks',
      '--ccp',
      '--vector-dce',
      'two.spvasm',
      '--optimizer',
      optimizer,
      '--reproducer',
      'bug',
    ];
    const { module, culprit, flags } = reduceIn(space, ...args);
    expect({ culprit, flags }).toMatchObject({ culprit: { kind: 'crash', passNumber: 2 }, flags: ['--ccp'] });
    expect(module.match(/OpI(Add|Mul)/g)).toEqual(['OpIAdd']);
    expect(space.read('bug/report.md').toString()).toMatch(
      /\n````text\n.*\ngot: +spirv-opt failed with status 9: opt: \d+: ``` sum\n````\n/,
    );
  });

  it('runs the whole pipeline on no candidate of a large module, until that is small', () => {
    const padding = Array.from({ length: 9000 }, (_, index) => `%pad${index} = OpIAdd %int %one %one\n`).join('');
    const space = workspace({ 'large.spvasm': TWO_OPERATIONS.replace('OpReturn', `${padding}OpReturn`) });
    const log = `case "$*" in *--ccp*--vector-dce*) wc -c < "$IN" >> '${space.path('sizes')}';; esac`;
    const optimizer = standIn(space.path('opt'), `${log}; case "$*" in *--ccp*) ${has('OpIMul')} && exit 9;; esac`);
    const { after, notes } = reduceIn(space, '--ccp', '--vector-dce', 'large.spvasm', '--optimizer', optimizer);
    const [first, ...later] = space.read('sizes').toString().trim().split(/\s+/).map(Number);
    expect([after < 15, notes, first > 160_000]).toEqual([true, [], true]);
    expect([later.length > 0, later.filter((bytes) => bytes > 40_000)]).toEqual([true, []]);
  });

  it('shrinks a hang, and blames no pass for one that needs none', () => {
    const space = workspace({ 'two.spvasm': TWO_OPERATIONS });
    const optimizer = standIn(space.path('opt'), `grep -q main "$IN" && ${has('OpIMul')} && sleep 60`);
    const { module, culprit } = reduceIn(space, '--ccp', 'two.spvasm', '--optimizer', optimizer, '--time-limit', '1');
    expect([culprit.kind, culprit.pass, module.match(/OpI(Add|Mul)/g)]).toEqual(['hang', undefined, ['OpIMul']]);
  });

  it("keeps the status of the user's test, which passes on each result, and sees no module twice", () => {
    const space = workspace({ 'two.spvasm': TWO_OPERATIONS });
    const test = `IN=$SPIRSCOPE_MODULE; cksum < "$IN" >> seen; ${has('OpIMul')} && exit 0; ${has('OpTypeFloat')} && exit 7; exit 8`;
    const { module, culprit } = reduceIn(space, '--simplify-instructions', 'two.spvasm', '--test', test);
    expect(culprit).toMatchObject({ kind: 'test', message: 'the test failed with status 7' });
    expect(module.match(/OpTypeFloat|OpI(Add|Mul)/g)).toEqual(['OpTypeFloat', 'OpIMul']);
    const seen = space.read('seen').toString().trim().split('\n');
    expect(new Set(seen).size).toBe(seen.length);
  });

  it('has the best module on disk when Ctrl+C comes, and ends the test', async () => {
    const space = workspace({ 'sums.spvasm': SUMS });
    const test = `IN=$SPIRSCOPE_MODULE; ${has('OpISub')} && exit 1; touch waiting; sleep 600`;
    const args = [BIN, 'reduce', 'sums.spvasm', '--test', test, '-o', 'out.spv', '--db', 'history.db'];
    const child = spawn(process.execPath, args, { cwd: space.path('') });
    const said = child.stdout.toArray();
    await vi.waitUntil(() => space.has('waiting'), { timeout: 60_000 });
    const best = space.read('out.spv');
    expect([verify(best), disassemble(best).match(/OpName|OpISub/g)]).toEqual([[], ['OpISub']]);
    child.kill('SIGINT');
    expect(await once(child, 'close')).toEqual([0, null]);
    expect((await said).join('')).toContain('note: it was stopped early');
    expect(space.read('out.spv')).toEqual(best);
  });
});
