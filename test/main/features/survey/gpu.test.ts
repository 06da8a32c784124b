import { describe, expect, it } from 'vitest';
import { csvOf } from '../../../../src/main/features/survey/csv';
import type { Result, Survey, SurveyReport } from '../../../../src/main/features/survey/models';
import { isRegression, judge } from '../../../../src/main/features/survey/report';
import { summaryOf } from '../../../../src/main/features/survey/summary';
import { hasRadv, sampleModule } from '../../../support/gpu';
import { workspace } from '../../../support/spirscope';

it('takes a fall of occupancy as the loss, and a refusal as a failure only for what the driver counts', () => {
  const side = { name: 'builtin', version: '0', flags: [] };
  const waves = (occupancy: number): Result => ({ metrics: { occupancy, bytes: 8, pressure: 1 } });
  const row = (file: string, optimizer: Result) => ({ file, identical: false, optimizer, against: waves(10) });
  const survey: Survey = {
    ...{ createdAt: '', folder: '', version: '0', status: 'done', moduleCount: 3, doneCount: 3, leftOut: [] },
    ...{ optimizer: side, against: side, gpu: { target: 'some-gpu', driver: 'some driver' } },
    modules: [
      row('more', waves(16)),
      row('less', waves(8)),
      row('none', { metrics: { bytes: 8 }, gpuFailure: 'crash' }),
    ],
  };
  const report = judge(survey, 'occupancy');
  expect(report.rows.map(({ outcome }) => outcome)).toEqual(['helped', 'hurt', 'failed']);
  expect(report.totals[0]).toMatchObject({ metric: 'occupancy', helped: 1, hurt: 1 });
  const regressions = (threshold: number) => report.rows.map((each) => isRegression(each, threshold, 'occupancy'));
  expect([regressions(19), regressions(20)]).toEqual([
    [false, true, true],
    [false, false, true],
  ]);
  expect(judge(survey, 'bytes')).toMatchObject({ same: 3 });
  expect(judge(survey, 'spills').rows[0].against.failure).toBe('the driver does not give spills');
  expect(summaryOf(report)).toMatch(/some-gpu, by some driver.*pressure \(estimate\)/s);
  expect(csvOf(report)).toMatch(/optimizer\.occupancy.*,gpu,driver\n.*some-gpu,some driver\n/);
});

describe.runIf(hasRadv())('on RADV', () => {
  it('gives a survey and a comparison the same figures for the same output', () => {
    const { run, succeed } = workspace({ 'all/a.spv': sampleModule('particles.comp') });
    const { text } = succeed('survey --ssa-rewrite all --against builtin --against-flags=--ccp --gpu navi21 --json');
    const { metric, gpu, rows } = JSON.parse(text) as SurveyReport;
    expect([metric, gpu?.target, rows[0].optimizer.metrics.vgprs! > 0]).toEqual(['vgprs', 'navi21', true]);
    succeed('record --ssa-rewrite all/a.spv');
    const compared = JSON.parse(run('compare 1 1 --gpu navi21 --json').text) as { gpu: { a: Result } };
    expect(Object.keys(compared.gpu.a.metrics)).toContain('machineInstructions');
    expect(rows[0].optimizer.metrics).toMatchObject(compared.gpu.a.metrics);
  });
});
