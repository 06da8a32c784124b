import { stringify } from 'csv-stringify/sync';
import { DRIVER_METRIC_NAMES } from '../../../../core/tools/gpu/driver-metrics';
import { SEVERITIES } from '../../../../core/tools/report/model/finding-kinds';
import { METRICS } from '../../../../core/tools/report/model/metrics';
import { describeSpecialization, keyOf } from '../../../../core/tools/specialize/choices';
import { factCells } from '../../../folders/facts';
import { counts, overrunsOf, type MeasuredEntry, type Results } from './results';

const METRIC_NAMES = METRICS.map(({ name }) => name);
/** Further metrics stand at the end, so that no column moves. */
const LEADING_METRICS = 15;
const COLUMNS = [
  'file',
  'entryPoint',
  'stage',
  ...METRIC_NAMES.slice(0, LEADING_METRICS),
  ...SEVERITIES.map((severity) => `${severity}s`),
  'findings',
  'overBudget',
  'error',
  ...METRIC_NAMES.slice(LEADING_METRICS),
];

/** A row for each entry point, and one for each file that has none. */
export function asCsv({ reports, budgets, run, gpu, baseline }: Results): string {
  const records = reports.flatMap(({ file, error, entryPoints, gpu: ofFile, specialization }): object[] => {
    if (entryPoints.length === 0) return [{ file, error, gpuError: ofFile?.error }];
    return entryPoints.map((entry: MeasuredEntry) => ({
      file,
      entryPoint: entry.name,
      stage: entry.stage,
      ...entry.metrics,
      ...entry.gpu?.metrics,
      gpuError: entry.gpu?.error,
      ...Object.fromEntries(
        SEVERITIES.map((level) => [`${level}s`, entry.findings.filter(({ severity }) => severity === level).length]),
      ),
      findings: [...new Set(entry.findings.map(({ id }) => id))].join(' '),
      overBudget: overrunsOf(entry, budgets)
        .map(({ metric }) => metric)
        .join(' '),
      specialization: specialization && describeSpecialization(specialization),
      dependsOn: entry.dependsOn?.map(keyOf).join(' '),
      newFindings: entry.findings
        .filter(counts)
        .map(({ id }) => id)
        .join(' '),
      newOverBudget: overrunsOf(entry, budgets)
        .filter(counts)
        .map(({ metric }) => metric)
        .join(' '),
    }));
  });
  const facts = run ? { ...factCells(run), flags: run.flags.join(' ') } : {};
  const source = gpu ? { gpu: gpu.target, driver: gpu.driver } : {};
  const ofGpu = gpu ? [...DRIVER_METRIC_NAMES, 'gpuError', ...Object.keys(source)] : [];
  const optional = [
    ...(reports.some(({ specialization }) => specialization) ? ['specialization'] : []),
    ...(reports.some(({ entryPoints }) => entryPoints.some(({ dependsOn }) => dependsOn)) ? ['dependsOn'] : []),
    ...(baseline ? ['newFindings', 'newOverBudget'] : []),
  ];
  return stringify(
    records.map((record) => ({ ...record, ...facts, ...source })),
    { columns: [...COLUMNS, ...Object.keys(facts), ...ofGpu, ...optional], header: true, escape_formulas: true },
  );
}
