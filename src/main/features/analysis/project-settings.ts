// What a shader's project adds to its analysis.
import type { ProjectSettings } from '../../sources/variant';
import type { FileOptions } from './analyze-file';
import type { MeasuredReport } from './formats/results';

export function optionsWith({ disable }: ProjectSettings, options: FileOptions): FileOptions {
  return disable ? { ...options, disable: [...disable, ...(options.disable ?? [])] } : options;
}

export function reportWith({ budgets }: ProjectSettings, report: MeasuredReport): MeasuredReport {
  if (!budgets || report.error !== undefined) return report;
  return { ...report, entryPoints: report.entryPoints.map((entry) => ({ ...entry, budgets })) };
}
