import { extname } from 'node:path';
import { INSTRUCTIONS_NOTE, isDriverMetric, sourceOf } from '../../../core/tools/gpu/driver-metrics';
import { UsageError } from '../../../core/base/errors';
import { splitFlagText } from '../../../core/base/flag-text';
import { defaultSurveyMetric, type SurveyMetric } from '../../../core/tools/survey/metrics';
import { recallInTerminal, runInTerminal, type FolderRunOptions } from '../../folders/terminal-run';
import { writeOutput } from '../../platform/io';
import { ExitCode, jsonText, say } from '../../platform/terminal';
import { targetOfCommand } from '../../toolchains/drivers';
import { choiceOf, EXTERNAL_SYNTAX, type ChoiceOptions } from '../../toolchains/optimizers/external-optimizer';
import { readOptimizerArguments } from '../../toolchains/optimizers/optimizer-arguments';
import { externalFlags } from '../../toolchains/spirv-opt/plan';
import { shelfFor } from '../../sources/input';
import { sourceOptionsOf, withTargetOf, type SourceOptions } from '../../sources/options';
import { csvOf } from './csv';
import type { Side, SurveyReport, SurveyRequest } from './models';
import { exceeds, isRegression } from './report';
import { percentText, summaryOf } from './summary';
import { reportOf, surveyWork, type SurveyRun } from './survey';

export interface SurveyOptions extends ChoiceOptions, FolderRunOptions, SourceOptions {
  readonly against?: string;
  readonly againstFlags?: string;
  readonly metric?: SurveyMetric;
  readonly gpu?: string;
  readonly threshold?: number;
  readonly totalThreshold?: number;
  readonly json?: boolean;
  readonly csv?: boolean;
  readonly output: string;
}

export async function survey(args: readonly string[], options: SurveyOptions): Promise<void> {
  const { from } = options;
  if (from !== undefined && args.length > 0) throw new UsageError('--from takes the place of the folder and the flags');
  const run: SurveyRun = await (from === undefined
    ? runInTerminal(surveyWork(await requestOf(args, options)), options)
    : recallInTerminal(from, 'survey', options));
  const report = reportOf(run, options.metric);
  writeOutput(options.output, textOf(report, options));
  if (report.gpu && report.metric === 'instructions') say(`note: ${INSTRUCTIONS_NOTE}`);
  const complaints = complaintsAbout(report, options);
  for (const complaint of complaints) say(complaint);
  const doubts = doubtsAbout(report, options);
  for (const doubt of doubts) say(doubt);
  if (complaints.length > 0) process.exitCode = ExitCode.Failed;
  else if (doubts.length > 0) process.exitCode = ExitCode.Inconclusive;
}

/** A threshold has not looked at a module whose baseline the driver did not compile. */
function doubtsAbout({ rows, metric }: SurveyReport, { threshold, totalThreshold }: SurveyOptions): string[] {
  if (!isDriverMetric(metric) || (threshold ?? totalThreshold) === undefined) return [];
  return rows.flatMap(({ file, against: { gpuFailure } }) =>
    gpuFailure ? `inconclusive: ${file}: ${gpuFailure}` : [],
  );
}

async function requestOf(args: readonly string[], options: SurveyOptions): Promise<SurveyRequest> {
  if (options.against === undefined) throw new UsageError('no baseline is given: name one with --against');
  if (EXTERNAL_SYNTAX.split(args).operands.length === 0) throw new UsageError('no folder is given');
  const { input, flags, builtInFlags } = await readOptimizerArguments(args, EXTERNAL_SYNTAX);
  const sideOf = async (optimizer: string | undefined, ownFlags?: string): Promise<Side> => {
    const choice = await choiceOf(optimizer, options);
    if (ownFlags !== undefined) return { choice, flags: externalFlags(splitFlagText(ownFlags)) };
    return { choice, flags: choice ? flags : builtInFlags };
  };
  const sources = sourceOptionsOf(withTargetOf(flags, options));
  const hasGpu = options.gpu !== undefined || isDriverMetric(options.metric);
  return {
    search: { ...(await shelfFor(input)), options: sources },
    metric: options.metric ?? defaultSurveyMetric(hasGpu),
    gpu: hasGpu ? sourceOf(await targetOfCommand(options)) : undefined,
    optimizer: await sideOf(options.optimizer),
    against: await sideOf(options.against, options.againstFlags),
  };
}

function textOf(report: SurveyReport, { json, csv, output }: SurveyOptions): string {
  const format = json ? '.json' : csv ? '.csv' : extname(output).toLowerCase();
  return format === '.json' ? jsonText(report) : format === '.csv' ? csvOf(report) : summaryOf(report);
}

function complaintsAbout(report: SurveyReport, { threshold, totalThreshold }: SurveyOptions): string[] {
  const { rows, metric, failed, totals } = report;
  if (rows.length === 0) return [];
  if (failed === rows.length) return ['error: every module failed, so nothing was compared'];
  if (threshold === undefined && totalThreshold === undefined) return [];
  const complaints = rows
    .filter((row) => (threshold !== undefined || row.outcome === 'failed') && isRegression(row, threshold ?? 0, metric))
    .map(
      ({ file, optimizer, percent }) =>
        `regression: ${file}: ${optimizer.failure ?? `${metric} ${percentText(percent)}`}`,
    );
  const { percent } = totals.find((total) => total.metric === metric)!;
  if (totalThreshold !== undefined && exceeds(percent, totalThreshold, metric))
    complaints.push(`regression: the total of ${metric} ${percentText(percent)}`);
  return complaints;
}
