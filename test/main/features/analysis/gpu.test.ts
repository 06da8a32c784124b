import { csvParse } from 'd3';
import { describe, expect, it } from 'vitest';
import { analyzeBytes } from '../../../../src/core/tools/report/analyze';
import { formatResults } from '../../../../src/main/features/analysis/formats/formats';
import {
  faultOf,
  overrunsOf,
  type MeasuredEntry,
  type MeasuredReport,
} from '../../../../src/main/features/analysis/formats/results';
import { hasRadv, sampleModule } from '../../../support/gpu';
import { VALID_TEXT, workspace } from '../../../support/spirscope';

const SOURCE = { target: 'some-gpu', driver: 'some driver 1' };
const report = analyzeBytes(Buffer.from(VALID_TEXT));
const entryWith = (figures: object): MeasuredEntry => ({
  ...report.entryPoints[0],
  gpu: { ...SOURCE, metrics: {}, assumed: [], ...figures },
});
const measured = entryWith({ metrics: { vgprs: 40, occupancy: 12, machineInstructions: 900 } });

it('holds occupancy to a least value, keeps the two counts of instructions apart, and passes no unknown figure', () => {
  expect(overrunsOf(measured, { vgprs: 40, occupancy: 12, instructions: 100 })).toEqual([]);
  const missed = overrunsOf(measured, { vgprs: 39, occupancy: 13, machineInstructions: 100, spills: 5 });
  expect(missed.map(({ value }) => value)).toEqual([40, 12, 900, null]);
  expect(overrunsOf(entryWith({ error: 'refused' }), { occupancy: 0 })).toMatchObject([{ reason: 'refused' }]);
  const empty = { ...report, file: 'a', entryPoints: [], gpu: { ...SOURCE, metrics: {}, error: 'no entry point' } };
  expect([faultOf(empty, { pressure: 1 }), faultOf(empty, { vgprs: 1 })]).toEqual([
    undefined,
    expect.stringContaining('not met'),
  ]);
});

it('names the target and the driver, and has the figures, in every format', async () => {
  const file = (name: string): MeasuredReport => ({
    ...report,
    file: name,
    gpu: measured.gpu,
    entryPoints: [measured],
  });
  for (const reports of [[file('a')], [file('a'), file('b')]]) {
    const results = { reports, budgets: { machineInstructions: 1 }, gpu: SOURCE, folder: '' };
    for (const format of ['text', 'json', 'csv', 'sarif', 'html'] as const) {
      const text = await formatResults({ format, results });
      for (const part of ['some-gpu', 'some driver 1', '900']) expect(text, format).toContain(part);
    }
  }
});

describe.runIf(hasRadv())('on RADV', () => {
  it('keeps the figures of a folder, and fails the budget of a module that the driver does not get', () => {
    const notVulkan = VALID_TEXT.replace('Logical GLSL450', 'Physical32 GLSL450').replace(
      'OpMemoryModel',
      'OpCapability Addresses OpMemoryModel',
    );
    const { run, succeed } = workspace({ 'all/a.spv': sampleModule('particles.comp'), 'all/b.spvasm': notVulkan });
    expect(succeed('analyze all --gpu navi21').stderr).toMatch(/warning: b\.spvasm: not compiled for navi21/);
    const { status, text, stderr } = run('analyze --from f1 --budget vgprs=256 --format csv');
    const [a, b] = csvParse(text);
    expect([Number(a.vgprs) > 0, a.overBudget, a.gpu, b.vgprs, b.overBudget]).toEqual([
      true,
      '',
      'navi21',
      '',
      'vgprs',
    ]);
    expect([status, stderr]).toEqual([
      1,
      expect.stringMatching(/^error: b\.spvasm: main: vgprs is not known on navi21/),
    ]);
  });
});
