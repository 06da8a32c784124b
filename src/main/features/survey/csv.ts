import { stringify } from 'csv-stringify/sync';
import type { SurveyReport } from './models';

const SIDES = ['against', 'optimizer'] as const;

/** A row for each module. Text that a spreadsheet would take for a formula is escaped, and numbers stay numbers. */
export function csvOf({ rows, totals }: SurveyReport): string {
  const figures = totals.flatMap(({ metric }) => SIDES.map((side) => ({ metric, side })));
  const header = [
    ...['file', 'outcome', 'change', 'percent', 'identical'],
    ...figures.map(({ metric, side }) => `${side}.${metric}`),
    ...SIDES.map((side) => `${side}.failure`),
  ];
  const records = rows.map((row) => [
    ...[row.file, row.outcome, row.change, row.percent && Number(row.percent.toFixed(4)), String(row.identical)],
    ...figures.map(({ metric, side }) => row[side].metrics[metric]),
    ...SIDES.map((side) => row[side].failure),
  ]);
  return stringify([header, ...records], {
    escape_formulas: true,
    cast: { number: (value) => ({ value: String(value), escape_formulas: false }) },
  });
}
