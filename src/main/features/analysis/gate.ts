// Decides what fails a build, and what only deserves a warning.
import type { Severity } from '../../../core/tools/report/model/finding-kinds';
import { isKeyOf, keyOf } from '../../../core/tools/specialize/choices';
import { counted } from '../../platform/terminal';
import {
  allFindings,
  budgetsOf,
  counts,
  describeOverrun,
  faultOf,
  hasGpuBudget,
  isAtLeast,
  overrunsOf,
  type Budgets,
  type MeasuredReport,
  type Results,
} from './formats/results';

export function doubtsAbout({ reports, budgets, baseline }: Results): string[] {
  // With a budget on the driver's figures, these are errors.
  const refusals = hasGpuBudget(budgets)
    ? []
    : reports.flatMap(({ file, gpu }) => (gpu?.error ? `${file}: not compiled for ${gpu.target}: ${gpu.error}` : []));
  return [
    ...refusals,
    ...(baseline?.formerName
      ? [`${baseline.file} has no ${reports[0].file}, so its only module, ${baseline.formerName}, stands for it`]
      : []),
    ...reports.flatMap((report) => defaultsIn(report, budgets)),
  ];
}

/** A budget that is met only for the values that constants have by default. */
function defaultsIn({ file, entryPoints, specialization = {} }: MeasuredReport, budgets: Budgets): string[] {
  return entryPoints.flatMap((entry) => {
    const limits = budgetsOf(entry, budgets);
    // Until they are fixed, the estimates hold for any value of the others.
    const defaults = (entry.dependsOn ?? [])
      .filter(({ decides }) => entry.isSpecialized ?? (decides.includes('sizes') || hasGpuBudget(limits)))
      .filter((constant) => !Object.keys(specialization).some((key) => isKeyOf(key, constant)));
    if (defaults.length === 0 || Object.keys(limits).length === 0 || overrunsOf(entry, budgets).length > 0) return [];
    const values = defaults.map((constant) => `${keyOf(constant)}=${constant.value}`).join(', ');
    return `${file}: ${entry.name}: the budget is met with the defaults ${values}; --spec gives others`;
  });
}

export function complaintsAbout({ reports, budgets, baseline }: Results, failOn: Severity | undefined): string[] {
  const grave = failOn ? allFindings(reports).filter((found) => counts(found) && isAtLeast(found, failOn)).length : 0;
  return [
    ...reports.flatMap((report) => {
      const fault = faultOf(report, budgets);
      return fault === undefined ? [] : `${report.file}: ${fault}`;
    }),
    ...(baseline?.matched === 0
      ? [`${baseline.file}: the baseline has none of these modules, so nothing was compared`]
      : []),
    ...reports.flatMap(({ file, entryPoints }) =>
      entryPoints.flatMap((entry) =>
        overrunsOf(entry, budgets)
          .filter(counts)
          .map((overrun) => `${file}: ${entry.name}: ${describeOverrun(overrun)}`),
      ),
    ),
    ...(grave > 0 ? [`${counted(grave, baseline ? 'new finding' : 'finding')} of severity ${failOn} or graver`] : []),
  ];
}
