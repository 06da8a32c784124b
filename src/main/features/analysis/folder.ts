import { join } from 'node:path';
import type { GpuSource } from '../../../core/tools/gpu/driver-metrics';
import { SEVERITIES } from '../../../core/tools/report/model/finding-kinds';
import type { FolderWork } from '../../folders/active-run';
import { factsOf } from '../../folders/facts';
import { readRegularFile } from '../../platform/files';
import { counted } from '../../platform/terminal';
import type { FolderRun } from '../../store/history/folder-run';
import type { FileOptions } from './analyze-file';
import { allFindings, type Budgets, type MeasuredReport, type Results } from './formats/results';
import { withGpuFigures } from './gpu-figures';
import * as tasks from './tasks';

export interface AnalysisSetup {
  readonly options: FileOptions;
  readonly budgets: Budgets;
  readonly gpu?: GpuSource;
}

export type AnalysisRun = FolderRun<AnalysisSetup, MeasuredReport>;

/** Analyses each module. */
export function analysisWork(
  folder: string,
  setup: AnalysisSetup = { options: {}, budgets: {} },
): FolderWork<AnalysisSetup, MeasuredReport> {
  return {
    kind: 'analysis',
    folder,
    setup,
    async measure(file, { jobs, signal, step }) {
      const task = { path: join(folder, file), file, options: setup.options };
      const json = await step(`Analysing ${file}`, jobs.run(tasks.analyzeFileAsJson, task, { signal })).catch(
        (cause: unknown) => {
          throw new Error(`the analysis failed: ${(cause as Error).message}`, { cause });
        },
      );
      const report = JSON.parse(json) as MeasuredReport;
      const { gpu, options } = setup;
      if (!gpu || report.error !== undefined) return report;
      const bytes = await readRegularFile(task.path);
      const compiling = withGpuFigures(report, bytes, gpu, { signal, targetEnv: options.targetEnv });
      return step(`Compiling ${file} for ${gpu.target}`, compiling);
    },
    failedRow: (file, { message }) => ({ file, error: message, entryPoints: [] }),
    titleOf: (known) => flagsOf(known).join(' '),
    outcomeOf(reports) {
      const findings = allFindings(reports);
      const broken = reports.filter(({ error }) => error !== undefined).length;
      const counts = SEVERITIES.flatMap((level) => {
        const count = findings.filter(({ severity }) => severity === level).length;
        return count > 0 ? counted(count, level) : [];
      });
      return [...(broken > 0 ? [`${broken} broken`] : []), ...counts].join(', ') || 'no findings';
    },
  };
}

export function resultsOf(run: AnalysisRun, budgets = run.setup.budgets): Results {
  const flags = flagsOf({ ...run.setup, budgets });
  return { reports: run.rows, budgets, gpu: run.setup.gpu, folder: run.folder, run: { ...factsOf(run), flags } };
}

/** Those of `analyze` that ask for this setup. */
function flagsOf({ options: { disable, targetEnv, maxIdBound, detail }, budgets, gpu }: AnalysisSetup): string[] {
  const limits = Object.entries(budgets).map(([metric, limit]) => `${metric}=${limit}`);
  const values = {
    gpu: gpu?.target,
    budget: limits.join(),
    disable: disable?.join(),
    'target-env': targetEnv,
    'max-id-bound': maxIdBound,
  };
  const flags = Object.entries(values).flatMap(([name, value]) => (value ? `--${name}=${value}` : []));
  return detail ? [...flags, '--detail'] : flags;
}
