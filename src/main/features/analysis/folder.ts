import { join } from 'node:path';
import { SEVERITIES } from '../../../core/tools/report/model/finding-kinds';
import type { FileReport } from '../../../core/tools/report/model/types';
import type { FolderWork } from '../../folders/active-run';
import { factsOf } from '../../folders/facts';
import { counted } from '../../platform/terminal';
import type { FolderRun } from '../../store/history/folder-run';
import type { FileOptions } from './analyze-file';
import { allFindings, type Budgets, type Results } from './formats/results';
import * as tasks from './tasks';

export interface AnalysisSetup {
  readonly options: FileOptions;
  readonly budgets: Budgets;
}

export type AnalysisRun = FolderRun<AnalysisSetup, FileReport>;

/** Analyses each module. */
export function analysisWork(
  folder: string,
  setup: AnalysisSetup = { options: {}, budgets: {} },
): FolderWork<AnalysisSetup, FileReport> {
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
      return JSON.parse(json) as FileReport;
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
  return { reports: run.rows, budgets, folder: run.folder, run: { ...factsOf(run), flags } };
}

/** Those of `analyze` that ask for this setup. */
function flagsOf({ options: { disable, targetEnv, maxIdBound, detail }, budgets }: AnalysisSetup): string[] {
  const limits = Object.entries(budgets).map(([metric, limit]) => `${metric}=${limit}`);
  const values = {
    budget: limits.join(),
    disable: disable?.join(),
    'target-env': targetEnv,
    'max-id-bound': maxIdBound,
  };
  const flags = Object.entries(values).flatMap(([name, value]) => (value ? `--${name}=${value}` : []));
  return detail ? [...flags, '--detail'] : flags;
}
