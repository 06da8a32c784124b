import { describe, expect, it } from 'vitest';
import { csvOf } from '../../../../src/main/features/survey/csv';
import type { Result, Survey } from '../../../../src/main/features/survey/models';
import { isRegression, judge } from '../../../../src/main/features/survey/report';
import { plotOf } from '../../../../src/renderer/features/survey/plot';

const side = { name: 'builtin', version: '1', flags: [] };
const resultOf = (value: number | string): Result =>
  typeof value === 'string' ? { metrics: {}, failure: value } : { metrics: { blocks: value, bytes: 100 } };

/** By file: the baseline's blocks or failure, then the optimizer's. */
function surveyOf(modules: Record<string, [number | string, number | string]>): Survey {
  return {
    folder: '/shaders',
    createdAt: '2026-01-02T03:04:05.000Z',
    version: '1',
    status: 'done',
    moduleCount: 2,
    doneCount: 2,
    leftOut: [],
    optimizer: side,
    against: side,
    modules: Object.entries(modules).map(([file, [against, optimizer]]) => ({
      file,
      identical: false,
      against: resultOf(against),
      optimizer: resultOf(optimizer),
    })),
  };
}

const SURVEY = surveyOf({
  smaller: [200, 150],
  larger: [100, 105],
  fromZero: [0, 1],
  equal: [0, 0],
  broken: [1000, 'crashed'],
  mended: ['crashed', 1000],
  junk: ['not SPIR-V', 'not SPIR-V'],
});
const REPORT = judge(SURVEY, 'blocks');

it('judges each module by one metric, and totals only those that neither side failed on', () => {
  expect(REPORT).toMatchObject({ helped: 1, hurt: 2, same: 1, failed: 3 });
  expect(REPORT.rows.slice(0, 4).map(({ percent }) => percent)).toEqual([-25, 5, null, 0]);
  expect(REPORT.totals).toMatchObject([
    { metric: 'bytes', against: 400, optimizer: 400, percent: 0, helped: 0, hurt: 0 },
    { metric: 'blocks', against: 300, optimizer: 256, change: -44, helped: 1, hurt: 2 },
  ]);
  expect(judge(SURVEY, 'bytes')).toMatchObject({ helped: 0, hurt: 0, same: 4, failed: 3 });
});

it('fails a module that cannot be analysed only when it is judged by the analysis', () => {
  const against = { metrics: { bytes: 8, pressure: 2 } };
  const optimizer = { metrics: { bytes: 4 }, failure: 'recursion' };
  const survey = { ...SURVEY, modules: [{ file: 'a', identical: false, against, optimizer }] };
  expect(judge(survey, 'pressure').rows).toMatchObject([{ outcome: 'failed', optimizer }]);
  expect(judge(survey, 'bytes').rows.map((row) => [row.outcome, row.optimizer.failure])).toEqual([
    ['helped', undefined],
  ]);
});

it.each([
  [4.99, ['larger', 'fromZero', 'broken']],
  [5, ['fromZero', 'broken']],
])('at a threshold of %d%% the regressions are %j', (threshold, files) => {
  expect(REPORT.rows.filter((row) => isRegression(row, threshold, REPORT.metric)).map(({ file }) => file)).toEqual(
    files,
  );
});

it('writes CSV in which names and messages stay text, and negative numbers stay numbers', () => {
  const csv = csvOf(judge(surveyOf({ '=1+1': [3, 2], '-a,"b"\n': ['@SUM(A1)', 7] }), 'blocks'));
  const run = 'blocks,builtin 1,,builtin 1,,/shaders,2026-01-02T03:04:05.000Z,SpirScope 1,done,';
  expect(csv).toBe(
    'file,outcome,change,percent,identical,against.bytes,optimizer.bytes,against.blocks,optimizer.blocks,against.failure,optimizer.failure,' +
      'metric,optimizer,optimizerFlags,against,againstFlags,folder,createdAt,tool,status,leftOut\n' +
      `'=1+1,helped,-1,-33.3333,false,100,100,3,2,,,${run}\n` +
      `"'-a,""b""\n",failed,,,false,,100,,7,'@SUM(A1),,${run}\n`,
  );
});

describe('the scatter plot', () => {
  it('puts what was hurt above the line of no change, and a rise from 0 above all', () => {
    const { placeOf, yTicks } = plotOf(REPORT.rows, 'blocks', 500, 300);
    const [smaller, larger, fromZero, equal] = REPORT.rows.slice(0, 4).map((row) => placeOf(row)[1]);
    expect([fromZero, larger, equal, smaller]).toEqual([fromZero, larger, equal, smaller].sort((a, b) => a - b));
    expect(new Set([fromZero, larger, equal, smaller]).size).toBe(4);
    expect(yTicks).toContainEqual({ value: 0, at: equal });
  });

  it.each([
    [0, 0],
    [7, 7],
    [1, 140_000],
    [140_000, 0],
  ])('holds a lone module that went from %d to %d', (before, after) => {
    const { rows } = judge(surveyOf({ only: [before, after] }), 'blocks');
    const [x, y] = plotOf(rows, 'blocks', 500, 300).placeOf(rows[0]);
    expect([x > 0 && x < 500, y > 0 && y < 300]).toEqual([true, true]);
  });
});
