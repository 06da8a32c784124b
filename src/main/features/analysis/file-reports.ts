import { basename } from 'node:path';
import { InputError } from '../../../core/base/errors';
import { sourceOf } from '../../../core/tools/gpu/driver-metrics';
import { inOneLine } from '../../platform/compile-error';
import { inputName } from '../../platform/io';
import { readModuleInput, splitLabel, type ModuleInput } from '../../sources/input';
import type { SourceOptions } from '../../sources/options';
import type { SpecPlan } from '../../sources/spec-plan';
import { nameOf } from '../../sources/variant';
import { readOptionsOf, reportOfBytes } from './analyze-file';
import type { AnalysisSetup } from './folder';
import { allFindings, hasGpuBudget, type MeasuredReport } from './formats/results';
import { optionsWith, reportWith } from './project-settings';

/** For an input that is one module: a report for each of its specializations, made on this thread. */
export async function fileReports(
  input: string,
  setup: AnalysisSetup,
  plan: SpecPlan | undefined,
  sources: SourceOptions,
): Promise<MeasuredReport[]> {
  const { path, label } = splitLabel(input);
  const messageOf = (error: unknown): string => {
    if (error instanceof InputError) return inOneLine(error, [inputName(input), path, basename(path)]).message;
    throw error;
  };
  const module = await readModuleInput(input, sources, { debugInfo: 'lines', isShipped: true }).catch(messageOf);
  if (typeof module === 'string') {
    await plan?.ofModule({}, undefined);
    return [{ file: inputName(input), label, error: module, entryPoints: [] }];
  }
  const reports: MeasuredReport[] = [];
  for (const each of (await plan?.ofModule({ ...module, label }, module.bytes)) ?? [{ ...module, label }]) {
    const file = nameOf({ path: inputName(path), label: each.label });
    const report = await reportOn(file, each, setup, sources).catch((error: unknown): MeasuredReport => ({
      file,
      error: messageOf(error),
      entryPoints: [],
    }));
    reports.push({ ...reportWith(each, report), label: each.label });
  }
  return reports;
}

async function reportOn(
  file: string,
  module: ModuleInput,
  setup: AnalysisSetup,
  sources: SourceOptions,
): Promise<MeasuredReport> {
  const options = optionsWith(module, setup.options);
  const ship = async (): Promise<Uint8Array> =>
    (await import('../../sources/ship')).shipModule({ ...module, options: readOptionsOf(options) });
  const bytes = module.optimize ? await ship() : module.bytes;
  let report = reportOfBytes(file, bytes, options);
  if (report.error !== undefined) return report;
  if (allFindings([report]).length > 0)
    report = (await import('./expressions')).withExpressions(report, bytes, options);
  if (!setup.gpu && !hasGpuBudget(module.budgets ?? {})) return report;
  const gpu = setup.gpu ?? sourceOf(await (await import('../../toolchains/drivers')).targetOfCommand(sources));
  const { withGpuFigures } = await import('./gpu-figures');
  return withGpuFigures(report, module.spec ? await ship() : bytes, gpu, {
    targetEnv: options.targetEnv,
    spec: module.spec,
  });
}
