// What a shader's project adds to its analysis.
import type { ProjectSettings } from '../../sources/variant';
import type { FileOptions } from './analyze-file';
import type { MeasuredReport } from './formats/results';

/** If there is an optimizer, the analysis gets what is shipped, in which the values are the defaults. */
export function optionsWith({ disable, optimize, spec }: ProjectSettings, options: FileOptions): FileOptions {
  const own = spec ? { ...options, spec: optimize ? {} : spec } : options;
  return disable ? { ...own, disable: [...disable, ...(options.disable ?? [])] } : own;
}

export function reportWith({ budgets, spec: specialization }: ProjectSettings, report: MeasuredReport): MeasuredReport {
  if (!budgets || report.error !== undefined) return { ...report, specialization };
  return { ...report, specialization, entryPoints: report.entryPoints.map((entry) => ({ ...entry, budgets })) };
}
