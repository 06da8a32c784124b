import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { diffModules } from '../../../../src/core/diff/diff';
import { compareFunctions } from '../../../../src/main/features/compare/functions';
import { alignPipelines } from '../../../../src/main/sessions/pipelines';
import { compareSessions, type SessionComparison } from '../../../../src/main/features/compare/sessions';
import { History } from '../../../../src/main/store/history/history';
import { builtInOptimizer } from '../../../../src/main/toolchains/optimizers/built-in';
import { VALID_TEXT, workspace } from '../../../support/spirscope';
import { SAMPLE, scratchFolder } from '../../store/fixtures';
import { hasTool, toolPath } from '../../../support/tools';
import { olderOptimizer } from './support';

function sessions() {
  const history = new History(join(scratchFolder(), 'history.db'));
  onTestFinished(() => history.close());
  const record = (flags: string, bytes: Uint8Array = SAMPLE) =>
    history.save(builtInOptimizer.record({ fileName: 'a.spv', bytes, flags: flags.split(' ') }));
  return { history, record };
}

it('pipelines align around passes that were added, dropped or given another argument', () => {
  const pipeline = (text: string) =>
    text.split(' ').map((flag) => ({ name: flag.split('=')[0], argument: flag.split('=').at(1) }));
  expect(alignPipelines(pipeline('dce gone split=100 dce'), pipeline('dce split=0 new dce'))).toEqual([
    { name: 'dce', a: 1, b: 1, argumentsDiffer: false },
    { name: 'gone', a: 2, b: undefined, argumentsDiffer: false },
    { name: 'split', a: 3, b: 2, argumentsDiffer: true },
    { name: 'new', a: undefined, b: 3, argumentsDiffer: false },
    { name: 'dce', a: 4, b: 4, argumentsDiffer: false },
  ]);
});

describe('two sessions', () => {
  it('do not differ by their ids', () => {
    const { history, record } = sessions();
    const comparison = compareSessions(history, record('--ssa-rewrite'), record('--ssa-rewrite --compact-ids'));
    expect(comparison).toMatchObject({ identical: true, inputsDiffer: false, firstDivergence: null });
  });

  it('part at one pass, and agree again at another', () => {
    const { history, record } = sessions();
    const a = record('--merge-return --strip-debug --ssa-rewrite --strip-debug');
    const { identical, divergences } = compareSessions(
      history,
      a,
      record('--merge-return --ssa-rewrite --strip-debug'),
    );
    expect(identical).toBe(true);
    expect(divergences).toEqual([
      { from: { pass: 'strip-debug', row: 1, a: 2 }, agreeAgain: { pass: 'strip-debug', row: 3, a: 4, b: 3 } },
    ]);
  });

  it('are compared although their inputs differ', () => {
    const { history, record } = sessions();
    const comparison = compareSessions(history, record('--ccp'), record('--ccp', Buffer.from(VALID_TEXT)));
    expect(comparison).toMatchObject({ identical: false, inputsDiffer: true, firstDivergence: { pass: 'ccp' } });
  });

  it('are measured by function', () => {
    const { history, record } = sessions();
    const id = record('--merge-return --inline-entry-points-exhaustive --eliminate-dead-functions');
    const between = (a: number, b: number) =>
      compareFunctions(diffModules(history.snapshot(id, a).words, history.snapshot(id, b).words));
    const [main, ...callees] = between(1, 3);
    expect(main).toMatchObject({ name: '%main', identical: false, b: { calls: 0 } });
    expect(main.a!.calls).toBeGreaterThan(0);
    expect(main.b!.blocks).toBe(history.session(id).outputCounts.blocks);
    expect(callees.map(({ b }) => b)).toEqual(Array(history.session(id).inputCounts.functions - 1).fill(undefined));
    expect(between(2, 3).map(({ identical }) => identical)).toEqual([true, ...callees.map(() => false)]);
  });
});

it('a failed run has no result, and the passes that it never ran are not compared', () => {
  const { run, path } = workspace();
  const history = new History(path('history.db'));
  const recording = (...flags: string[]) => builtInOptimizer.record({ fileName: 'a.spv', bytes: SAMPLE, flags });
  const failure = { kind: 'crash', pass: 2, message: 'spirv-opt crashed' } as const;
  const crashed = history.save({ ...recording('--merge-return'), failure });
  const whole = history.save(recording('--merge-return', '--merge-return', '--ssa-rewrite'));
  const invalid = history.save({ ...recording('--ccp'), failure: { ...failure, kind: 'invalid-module' } });
  expect(compareSessions(history, invalid, invalid)).toMatchObject({ identical: true, failed: [] });
  history.close();

  const both = run(`compare ${crashed} ${crashed} --db history.db`);
  expect(both.status).toBe(1);
  expect(both.text).toMatch(/\nBoth runs failed, so there are no results to compare\.\n$/);
  expect(JSON.parse(run(`compare ${whole} ${crashed} --db history.db --json`).text)).toMatchObject({
    identical: false,
    failed: ['b'],
    firstDivergence: null,
    passes: [{ identical: true, failed: [] }, ...Array<object>(2).fill({ identical: false, failed: ['b'] })],
    functions: [],
    analysis: { a: { metrics: {} }, b: { metrics: null, reason: 'the run failed' } },
  });
});

it('a built-in session tells the build that made it', () => {
  const { optimizer } = JSON.parse(workspace().succeed('record --ccp in.spv --json').text) as SessionComparison['a'];
  expect(optimizer.hash).toMatch(/^[\da-f]{64}$/);
});

const older = olderOptimizer();

it.runIf(older && hasTool('spirv-opt'))(
  'compare names loop-unroll as the first divergence of 2024.3 and 2026.4',
  () => {
    const { run, succeed } = workspace({
      'loop.spvasm': readFileSync(
        join(import.meta.dirname, '../../../core/pipeline/regressions/unroll-drops-nocontraction.spvasm'),
      ),
      'passes.cfg': '-O  # and no more\r\n',
    });
    for (const optimizer of [older!, toolPath('spirv-opt')]) {
      succeed(['record', '--target-env', 'vulkan1.1', '-Oconfig=passes.cfg', 'loop.spvasm', '--optimizer', optimizer]);
    }
    const { status, text } = run('compare 1 2 --json');
    expect(status).toBe(1);
    expect(JSON.parse(text)).toMatchObject({
      identical: false,
      inputsDiffer: false,
      firstDivergence: { pass: 'loop-unroll' },
      analysis: { a: { metrics: { loops: 0, descriptors: 2 } }, b: { metrics: { loops: 0, descriptors: 2 } } },
    });
    expect(run('compare 1 2').text).toContain('They first differ after loop-unroll (pass 20 of A, pass 20 of B).');
    expect(JSON.parse(succeed('compare 2 2 --json').text)).toMatchObject({ identical: true, firstDivergence: null });
  },
);
