import { basename, extname, join } from 'node:path';
import { INSTRUCTIONS_NOTE, sourceOf } from '../../../core/tools/gpu/driver-metrics';
import { checkPipeline } from '../../../core/tools/report/findings/pipeline';
import type { Severity } from '../../../core/tools/report/model/finding-kinds';
import { isOpenEnded, type MetricName } from '../../../core/tools/report/model/metrics';
import { InputError, UsageError } from '../../../core/base/errors';
import {
  allFindings,
  budgetsOf,
  describeOverrun,
  faultOf,
  hasGpuBudget,
  isAtLeast,
  overrunsOf,
  type Budgets,
  type MeasuredReport,
  type Results,
} from './formats/results';
import { optionsWith, reportWith } from './project-settings';
import { reportOfBytes, type FileOptions } from './analyze-file';
import type { AnalysisSetup } from './folder';
import { formatResults, FORMATS, type Format } from './formats/formats';
import type { FolderRunOptions } from '../../folders/terminal-run';
import { inputName, isStdin, writeOutput } from '../../platform/io';
import { counted, ExitCode, say } from '../../platform/terminal';
import { inOneLine } from '../../platform/compile-error';
import type { Search } from '../../sources/find';
import { readModuleInput, shelfOf, splitLabel } from '../../sources/input';
import { sourceOptionsOf, type SourceOptions } from '../../sources/options';

export interface AnalyzeCommandOptions extends FileOptions, FolderRunOptions, SourceOptions {
  readonly format?: Format;
  readonly json?: boolean;
  readonly output: string;
  readonly failOn?: Severity;
  readonly budget?: Budgets;
  readonly gpu?: string;
  readonly pipeline?: boolean;
}

export async function analyze(inputs: readonly string[], options: AnalyzeCommandOptions): Promise<void> {
  const { from } = options;
  if (from === undefined && inputs.length === 0)
    throw new UsageError('no input is given: name a file, a folder, or - for stdin');
  if (from !== undefined && inputs.length > 0) throw new UsageError('--from takes the place of the inputs');
  if (inputs.filter(isStdin).length > 1) throw new UsageError('only one module can come from stdin');
  const format = formatOf(options);
  const found = from === undefined ? await analyzeInputs(inputs, format, options) : await recall(from, options);
  const isComplete = found.reports.every(({ error }) => error === undefined);
  const reports = options.pipeline && isComplete ? checkPipeline(found.reports, options.disable) : found.reports;
  const results = { ...found, reports };
  const hasNothingToShow = format === 'text' && !results.folder && reports.length === 1 && !isComplete;
  if (!hasNothingToShow) writeOutput(options.output, await formatResults({ format, results }));

  if (results.gpu && 'instructions' in results.budgets) say(`note: ${INSTRUCTIONS_NOTE}`);
  for (const refusal of refusalsIn(results)) say(`warning: ${refusal}`);
  for (const doubt of doubtsAbout(results)) say(`warning: ${doubt}`);
  const complaints = complaintsAbout(results, options.failOn);
  if (options.pipeline && !isComplete) complaints.push('the stages were not checked against each other');
  for (const complaint of complaints) say(`error: ${complaint}`);
  if (complaints.length > 0) process.exitCode = ExitCode.Failed;
}

async function analyzeInputs(
  inputs: readonly string[],
  format: Format,
  options: AnalyzeCommandOptions,
): Promise<Results> {
  const shelves = await Promise.all(inputs.map((input) => shelfOf(input, options)));
  const { disable, targetEnv, maxIdBound, budget: budgets = {} } = options;
  // The chart of pressure needs every instruction, which is too much for a whole folder.
  const detail = options.detail ?? (format === 'html' && !shelves.some(Boolean));
  const drivers =
    options.gpu !== undefined || hasGpuBudget(budgets) ? await import('../../toolchains/drivers') : undefined;
  const gpu = drivers && sourceOf(await drivers.targetOfCommand(options));
  const setup = { options: { disable, targetEnv, maxIdBound, detail }, budgets, gpu };
  const sources = sourceOptionsOf(options);
  if (inputs.length === 1 && shelves[0]) {
    // What the stages say of each other is in no module's row.
    const save = options.save && !options.pipeline;
    const results = await folderResults({ ...shelves[0], options: sources }, setup, { ...options, save });
    return { ...results, folder: shelves[0].folder };
  }
  let reports: MeasuredReport[] = [];
  for (const [index, shelf] of shelves.entries()) {
    const below = shelf && (await folderResults({ ...shelf, options: sources }, setup, {})).reports;
    reports = reports.concat(
      below?.map((row) => ({ ...row, file: join(shelf!.folder, row.file) })) ??
        (await fileReport(inputs[index], setup, sources)),
    );
  }
  const measured = reports.find((report) => report.gpu)?.gpu;
  return {
    reports,
    budgets,
    gpu: gpu ?? (measured && { target: measured.target, driver: measured.driver }),
    folder: '',
  };
}

function formatOf({ format, json, output }: AnalyzeCommandOptions): Format {
  const extension = extname(output).slice(1).toLowerCase();
  return format ?? (json ? 'json' : (FORMATS.find((name) => name === extension) ?? 'text'));
}

async function fileReport(input: string, setup: AnalysisSetup, sources: SourceOptions): Promise<MeasuredReport> {
  const [file, { path, label }] = [inputName(input), splitLabel(input)];
  const module = await readModuleInput(input, sources, { debugInfo: 'lines', isShipped: true }).catch(
    (error: unknown) => {
      if (error instanceof InputError) return inOneLine(error, [file, path, basename(path)]);
      throw error;
    },
  );
  if (module instanceof Error) return { file, label, error: module.message, entryPoints: [] };
  const [{ bytes, budgets = {} }, options] = [module, optionsWith(module, setup.options)];
  let report = reportOfBytes(file, bytes, options);
  if (allFindings([report]).length > 0)
    report = (await import('./expressions')).withExpressions(report, bytes, options);
  const gpu =
    setup.gpu ??
    (hasGpuBudget(budgets)
      ? sourceOf(await (await import('../../toolchains/drivers')).targetOfCommand(sources))
      : undefined);
  if (gpu)
    report = await (await import('./gpu-figures')).withGpuFigures(report, bytes, gpu, { targetEnv: options.targetEnv });
  return { ...reportWith(module, report), label };
}

async function folderResults(search: Search, setup: AnalysisSetup, options: FolderRunOptions): Promise<Results> {
  const { analysisWork, resultsOf } = await import('./folder');
  const { runInTerminal } = await import('../../folders/terminal-run');
  return resultsOf(await runInTerminal(analysisWork(search, setup), options));
}

async function recall(id: number, options: AnalyzeCommandOptions): Promise<Results> {
  const { resultsOf } = await import('./folder');
  const { recallInTerminal } = await import('../../folders/terminal-run');
  const results = resultsOf(await recallInTerminal(id, 'analysis', options), options.budget);
  if (!results.gpu && hasGpuBudget(results.budgets))
    throw new UsageError('the analysis ran without a GPU, so it has no figures for that budget');
  return results;
}

/** With a budget on the driver's figures, these are errors. */
function refusalsIn({ reports, budgets }: Results): string[] {
  if (hasGpuBudget(budgets)) return [];
  return reports.flatMap(({ file, gpu }) =>
    gpu?.error ? `${file}: not compiled for ${gpu.target}: ${gpu.error}` : [],
  );
}

/** A figure that is within its budget, but may be any amount too low. */
function doubtsAbout({ reports, budgets }: Results): string[] {
  return reports.flatMap(({ file, entryPoints }) =>
    entryPoints.flatMap((entry) => {
      const { name, metrics } = entry;
      return (Object.entries(budgetsOf(entry, budgets)) as [MetricName, number][])
        .filter(([metric, limit]) => isOpenEnded(metrics, metric) && metrics[metric] <= limit)
        .map(
          ([metric]) =>
            `${file}: ${name}: ${metric} is within its budget only with one trip for ${counted(metrics.unknownLoops, 'loop')} of unknown length`,
        );
    }),
  );
}

function complaintsAbout({ reports, budgets }: Results, failOn: Severity | undefined): string[] {
  const grave = failOn ? allFindings(reports).filter((found) => isAtLeast(found, failOn)).length : 0;
  return [
    ...reports.flatMap((report) => {
      const fault = faultOf(report, budgets);
      return fault === undefined ? [] : `${report.file}: ${fault}`;
    }),
    ...reports.flatMap(({ file, entryPoints }) =>
      entryPoints.flatMap((entry) =>
        overrunsOf(entry, budgets).map((overrun) => `${file}: ${entry.name}: ${describeOverrun(overrun)}`),
      ),
    ),
    ...(grave > 0 ? [`${counted(grave, 'finding')} of severity ${failOn} or graver`] : []),
  ];
}
