import { UsageError } from '../../../core/base/errors';
import { splitFlagText } from '../../../core/base/flag-text';
import type { SurveyMetric } from '../../../core/tools/report/survey-metrics';
import { externalFlags } from '../../toolchains/spirv-opt/plan';
import { csvOf } from './csv';
import type { Survey, SurveyReport, SurveyRequest } from './models';
import { exceeds, isRegression, judge } from './report';
import { runSurvey } from './survey';
import {
  choiceOf,
  EXTERNAL_SYNTAX,
  interruptibly,
  type ChoiceOptions,
} from '../../toolchains/optimizers/external-optimizer';
import { withFolderProgress } from '../../platform/cli/folder-progress';
import { writeOutput } from '../../platform/io';
import { readOptimizerArguments } from '../../toolchains/optimizers/optimizer-arguments';
import { percentText, summaryOf } from './summary';
import { ExitCode, printJson, say } from '../../platform/terminal';

export interface SurveyOptions extends ChoiceOptions {
  readonly against: string;
  readonly againstFlags?: string;
  readonly metric: SurveyMetric;
  readonly threshold?: number;
  readonly totalThreshold?: number;
  readonly json?: boolean;
  readonly csv?: boolean;
}

export async function survey(args: readonly string[], options: SurveyOptions): Promise<void> {
  if (EXTERNAL_SYNTAX.split(args).operands.length === 0) throw new UsageError('no folder is given');
  const { input: folder, flags } = await readOptimizerArguments(args, EXTERNAL_SYNTAX);
  const againstFlags = options.againstFlags === undefined ? flags : externalFlags(splitFlagText(options.againstFlags));
  const request = {
    folder,
    optimizer: { choice: await choiceOf(options.optimizer, options), flags },
    against: { choice: await choiceOf(options.against, options), flags: againstFlags },
  };
  const report = judge(await interruptibly((signal) => runWithProgress(request, signal)), options.metric);
  if (options.json) printJson(report);
  else writeOutput('-', options.csv ? csvOf(report) : summaryOf(report));
  const complaints = complaintsAbout(report, options);
  for (const complaint of complaints) say(complaint);
  if (complaints.length > 0) process.exitCode = ExitCode.Failed;
}

function runWithProgress(request: SurveyRequest, signal: AbortSignal): Promise<Survey> {
  return withFolderProgress((jobs, onProgress) => runSurvey(jobs, request, { signal, onProgress }));
}

function complaintsAbout(report: SurveyReport, { threshold, totalThreshold }: SurveyOptions): string[] {
  const { rows, metric, failed, totals } = report;
  if (failed === rows.length) return ['error: every module failed, so nothing was compared'];
  if (threshold === undefined && totalThreshold === undefined) return [];
  const complaints = rows
    .filter((row) => (threshold !== undefined || row.outcome === 'failed') && isRegression(row, threshold ?? 0))
    .map(
      ({ file, optimizer, percent }) =>
        `regression: ${file}: ${optimizer.failure ?? `${metric} ${percentText(percent)}`}`,
    );
  const { percent } = totals.find((total) => total.metric === metric)!;
  if (totalThreshold !== undefined && exceeds(percent, totalThreshold))
    complaints.push(`regression: the total of ${metric} ${percentText(percent)}`);
  return complaints;
}
