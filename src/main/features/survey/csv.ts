import { stringify } from 'csv-stringify/sync';
import { isDriverMetric } from '../../../core/tools/gpu/driver-metrics';
import { SURVEY_METRIC_NAMES } from '../../../core/tools/survey/metrics';
import { factCells } from '../../folders/facts';
import type { SurveyReport } from './models';
import { describeBuild } from './summary';

const SIDES = ['against', 'optimizer'] as const;
/** Further metrics stand after the failures, so that no column moves. */
const LEADING_METRICS: readonly string[] = SURVEY_METRIC_NAMES.slice(
  0,
  SURVEY_METRIC_NAMES.indexOf('unknownLoops'),
).filter((name) => !isDriverMetric(name));

/** A row for each module. Text that a spreadsheet would take for a formula is escaped, and numbers stay numbers. */
export function csvOf(report: SurveyReport): string {
  const { rows, totals, metric, gpu } = report;
  const figureColumns = (areLeading: boolean): string[] =>
    totals
      .filter((total) => LEADING_METRICS.includes(total.metric) === areLeading)
      .flatMap((total) => SIDES.map((side) => `${side}.${total.metric}`));
  const run = {
    metric,
    optimizer: describeBuild(report.optimizer),
    optimizerFlags: report.optimizer.flags.join(' '),
    against: describeBuild(report.against),
    againstFlags: report.against.flags.join(' '),
    ...factCells(report),
    ...(gpu && { gpu: gpu.target, driver: gpu.driver }),
  };
  const header = [
    ...['file', 'outcome', 'change', 'percent', 'identical'],
    ...figureColumns(true),
    ...SIDES.map((side) => `${side}.failure`),
    ...figureColumns(false),
    ...(gpu ? SIDES.map((side) => `${side}.gpuFailure`) : []),
    ...Object.keys(run),
  ];
  const records = rows.map((row) => {
    const ofSides = SIDES.flatMap((side) =>
      Object.entries({ ...row[side].metrics, failure: row[side].failure, gpuFailure: row[side].gpuFailure }).map(
        ([name, value]) => [`${side}.${name}`, value],
      ),
    );
    const percent = row.percent && Number(row.percent.toFixed(4));
    const cells = {
      ...row,
      percent,
      identical: String(row.identical),
      ...Object.fromEntries(ofSides),
      ...run,
    } as Record<string, unknown>;
    return header.map((column) => cells[column]);
  });
  return stringify([header, ...records], {
    escape_formulas: true,
    cast: { number: (value) => ({ value: String(value), escape_formulas: false }) },
  });
}
