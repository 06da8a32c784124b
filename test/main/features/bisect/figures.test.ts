import { describe, expect, it } from 'vitest';
import { writeBinary } from '../../../../src/core/spirv/binary';
import type { GpuMetricName } from '../../../../src/core/tools/gpu/metrics';
import { bisect } from '../../../../src/main/bisection/bisect';
import { bisectFigure } from '../../../../src/main/features/bisect/figure-work';
import { narrowRise } from '../../../../src/main/bisection/losses';
import type { Bisection } from '../../../../src/main/bisection/models';
import { RecordedRun } from '../../../../src/main/bisection/recorded-run';
import { sha256 } from '../../../../src/main/platform/hash';
import type { Recording } from '../../../../src/main/store/history/session';
import { unreadablePassWarning } from '../../../../src/main/toolchains/spirv-opt/observed-run';
import { hasRadv } from '../../../support/gpu';
import { workspace } from '../../../support/spirscope';
import { recordPlanted, SPECIALIZED, SUMS, type Plant } from '../../bisection/planted';

const TARGET = { name: 'made-up', description: '', driver: 'driver 1', kind: 'gpu' } as const;
const MARK = 0xabc000;
const INVALID = 0xfff;

/** Each step writes into a constant the figure that the stand-in driver then gives, or null for a refusal. */
function recordFigures(input: number, passes: (number | null)[][]) {
  const plant =
    (figure: number | null): Plant =>
    (editor, find) => {
      editor.step({ name: `to-${figure}`, reason: 'A test says so.' }, find('figure'));
      editor.rewrite(find('figure'), editor.ir.op(find('figure')), [MARK + (figure ?? INVALID)]);
    };
  const source = SUMS.replace('%words =', `%figure = OpConstant %uint ${MARK + input} %words =`);
  return recordPlanted(
    passes.map((steps) => steps.map(plant)),
    source,
  );
}

function search(recording: Recording, metric: GpuMetricName = 'vgprs') {
  const measure = (bytes: Uint8Array) => {
    const figure = new Uint32Array(Uint8Array.from(bytes).buffer).find((word) => (word & ~INVALID) === MARK)! - MARK;
    return Promise.resolve(
      figure === INVALID ? { metrics: {}, failure: 'refused' } : { metrics: { vgprs: figure, occupancy: figure } },
    );
  };
  return bisect(recording, { gpu: { target: TARGET, metric, measure } });
}

it('blames the pass and the step that last, and not a higher rise that is taken back', async () => {
  const { culprit, gpu } = await search(recordFigures(32, [[96], [24], [64, 24, 32, 48, 80], [48]]));
  expect(culprit).toMatchObject({ kind: 'gpu', passNumber: 3, before: 24, after: 80, lasting: 16 });
  expect(culprit!.rewrite).toMatchObject({ step: 4, firstStep: 4, rule: 'to-48', before: 32, after: 48, lasting: 16 });
  expect(gpu).toMatchObject({ target: 'made-up', driver: 'driver 1', input: 32, output: 48 });
});

it('says which passes share a loss, also of a figure of which more is better', async () => {
  const { culprit, notes } = await search(recordFigures(16, [[14], [20, 8], [7]]), 'occupancy');
  expect(culprit).toMatchObject({ passNumber: 2, before: 14, after: 8, lasting: 6, rewrite: { step: 2 } });
  expect(notes.join()).toMatch(/share the loss of 9.*6 by pass 2.*2 by pass 1.*1 by pass 3/);
});

it('gives a range where modules between cannot be measured', async () => {
  const steps = await search(recordFigures(32, [[31, null, null, 40, 41]]));
  expect(steps.culprit!.rewrite).toMatchObject({ firstStep: 2, step: 4, rules: ['to-null', 'to-40'] });
  const range = { verdict: 'inconclusive', suspect: { passNumber: 2 } };
  expect(await search(recordFigures(32, [[30], [null], [40]]))).toMatchObject(range);
  expect(await search({ ...recordFigures(32, [[30], [], [40]]), warnings: [unreadablePassWarning(2)] })).toMatchObject(
    range,
  );
});

it('clears only a run whose two ends were measured', async () => {
  const even = recordFigures(32, [[24], [null], [64], [32]]);
  const { verdict, notes } = await search(even);
  expect([verdict, notes.join()]).toEqual([
    'cleared',
    expect.stringMatching(/1 module on the way.*at its best, 24, after pass 1/),
  ]);
  const unclear = await Promise.all([
    search(even, 'spills'),
    search(recordFigures(INVALID, [[24]])),
    search(recordFigures(32, [[24], [null]])),
    search({ ...even, failure: { kind: 'crash', pass: 5, message: 'it crashed' } }),
    search({ ...recordFigures(32, [[24], []]), warnings: [unreadablePassWarning(2)] }),
  ]);
  expect(unclear.map(({ verdict }) => verdict)).toEqual(Array(5).fill('inconclusive'));
});

it('finds one large step among many small ones, past a long spike, in few tries', async () => {
  const costAt = (step: number) =>
    Math.floor(step / 1000) + (step > 900 && step < 5000 ? 500 : 0) + (step >= 77_777 ? 20 : 0);
  const costs = new Map([0, 100_000].map((step) => [step, costAt(step)]));
  const measure = (steps: readonly number[]) => {
    for (const step of steps) costs.set(step, costAt(step));
    return Promise.resolve();
  };
  expect(await narrowRise(costs, 100_000, { low: 0, high: 120 }, measure)).toMatchObject({ from: 77_776, to: 77_777 });
  expect(costs.size).toBeLessThan(80);
});

it("names the pass from a session's own figures where the driver is missing", async () => {
  const recording = recordFigures(32, [[24], [30, 48]]);
  const run = new RecordedRun(recording);
  const gpuResults = [32, 24, 48].map((vgprs, pass) => ({
    passes: [pass],
    chunk: recording.file,
    figures: { moduleHash: sha256(writeBinary(run.snapshot({ pass }).words)), target: TARGET, metrics: { vgprs } },
  }));
  const context = { signal: new AbortController().signal, report: () => undefined };
  const { culprit } = await bisectFigure(
    { recording: { ...recording, gpuResults }, gpu: 'made-up', metric: 'vgprs' },
    context,
  );
  expect(culprit).toMatchObject({ passNumber: 2, before: 24, after: 48, rewrite: undefined });
});

describe.runIf(hasRadv())('on RADV', () => {
  it('blames the pass that gives a loop rounds, and saves a reproducer that shows it', () => {
    const { run, read } = workspace({ 'sums.spvasm': SPECIALIZED });
    const flags = '--eliminate-dead-code-aggressive --set-spec-const-default-value=0:1000 --strip-debug sums.spvasm';
    const { status, text, stderr } = run(`bisect ${flags} --gpu navi21 --metric instructions --json --reproducer bug`);
    const { culprit, gpu } = JSON.parse(text) as Bisection;
    expect([status, stderr]).toEqual([1, expect.stringContaining('the pass alone shows')]);
    expect(culprit).toMatchObject({ passNumber: 2, before: gpu!.input, after: gpu!.output, rewrite: { step: 1 } });
    expect(read('bug/README.txt').toString()).toContain('before.spv --gpu navi21 --metric instructions');
  });
});
