import { jsonText } from '../../../platform/terminal';
import { overrunsOf, type Results } from './results';

/** It is a list, so each report names the run, without the paths of what was left out. */
export function asJson({ reports, budgets, run }: Results): string {
  const brief = run && { ...run, leftOut: run.leftOut.map((group) => ({ ...group, paths: undefined })) };
  const rows = reports.map((report) => ({
    ...report,
    entryPoints: report.entryPoints.map((entry) => ({
      ...entry,
      before: undefined,
      overBudget: overrunsOf(entry, budgets),
    })),
    run: brief,
  }));
  // Indenting would triple the size of a folder's report.
  return jsonText(rows, rows.length === 1 ? 2 : 0);
}
