import { extname, join } from 'node:path';
import { UsageError } from '../../../core/base/errors';
import { INSTRUCTIONS_NOTE, sourceOf } from '../../../core/tools/gpu/driver-metrics';
import { checkPipeline } from '../../../core/tools/report/findings/pipeline';
import type { Severity } from '../../../core/tools/report/model/finding-kinds';
import type { FolderRunOptions } from '../../folders/terminal-run';
import { checkOneStdin, inputName, isStdin, withInput, writeOutput } from '../../platform/io';
import { ExitCode, say } from '../../platform/terminal';
import type { Search } from '../../sources/find';
import { shelfOf } from '../../sources/input';
import { sourceOptionsOf, type SourceOptions } from '../../sources/options';
import type { SpecOptions } from '../../sources/spec-option';
import { SpecPlan } from '../../sources/spec-plan';
import type { FileOptions } from './analyze-file';
import { againstBaseline } from './baseline/compare';
import type { Baseline } from './formats/baseline';
import { fileReports } from './file-reports';
import type { AnalysisSetup } from './folder';
import { formatResults, FORMATS, type Format } from './formats/formats';
import { hasGpuBudget, type Budgets, type MeasuredReport, type Results } from './formats/results';
import { complaintsAbout, doubtsAbout } from './gate';

export interface AnalyzeCommandOptions extends Omit<FileOptions, 'spec'>, FolderRunOptions, SourceOptions, SpecOptions {
  readonly baseline?: string;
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
  checkOneStdin(options.baseline, ...inputs);
  if (options.pipeline && Object.values(options.spec ?? {}).some((values) => values.length > 1))
    throw new UsageError('a pipeline has one module for each stage, so --spec takes one value for each constant');
  const format = formatOf(options);
  const given = options.baseline === undefined ? undefined : await baselineFrom(options.baseline);
  const [found, baseline] =
    from === undefined
      ? [await analyzeInputs(inputs, format, options, given), given]
      : await recall(from, options, given);
  const isComplete = found.reports.every(({ error }) => error === undefined);
  const reports = options.pipeline && isComplete ? checkPipeline(found.reports, options.disable) : found.reports;
  const results = againstBaseline({ ...found, reports }, baseline);
  const hasNothingToShow = format === 'text' && !results.folder && reports.length === 1 && !isComplete;
  if (!hasNothingToShow) writeOutput(options.output, await formatResults({ format, results }));

  if (results.gpu && 'instructions' in results.budgets) say(`note: ${INSTRUCTIONS_NOTE}`);
  for (const doubt of doubtsAbout(results)) say(`warning: ${doubt}`);
  const complaints = complaintsAbout(results, options.failOn ?? (baseline && 'warning'));
  if (options.pipeline && !isComplete) complaints.push('the stages were not checked against each other');
  for (const complaint of complaints) say(`error: ${complaint}`);
  if (complaints.length > 0) process.exitCode = ExitCode.Failed;
}

async function baselineFrom(path: string): Promise<Baseline> {
  const { parseBaseline } = await import('./baseline/read');
  return withInput(path, (bytes) => parseBaseline(inputName(path), bytes));
}

async function analyzeInputs(
  inputs: readonly string[],
  format: Format,
  options: AnalyzeCommandOptions,
  baseline: Baseline | undefined,
): Promise<Results> {
  const shelves = await Promise.all(inputs.map((input) => shelfOf(input, options)));
  const { disable, targetEnv, maxIdBound, spec, budget: budgets = {} } = options;
  // The chart of pressure needs every instruction, which is too much for a whole folder.
  const detail = options.detail ?? (format === 'html' && !shelves.some(Boolean));
  const drivers =
    options.gpu !== undefined || hasGpuBudget(budgets) ? await import('../../toolchains/drivers') : undefined;
  const gpu = drivers && sourceOf(await drivers.targetOfCommand(options));
  const setup = { options: { disable, targetEnv, maxIdBound, detail }, budgets, gpu, spec, baseline };
  const plan = spec && new SpecPlan(spec, { targetEnv, maxIdBound }, inputs.length);
  const sources = sourceOptionsOf(options);
  if (inputs.length === 1 && shelves[0]) {
    // What the stages say of each other is in no module's row.
    const save = options.save && !options.pipeline;
    const results = await folderResults({ ...shelves[0], options: sources }, setup, plan, { ...options, save });
    return { ...results, folder: shelves[0].folder };
  }
  let reports: MeasuredReport[] = [];
  for (const [index, shelf] of shelves.entries()) {
    const below = shelf && (await folderResults({ ...shelf, options: sources }, setup, plan, {})).reports;
    reports = reports.concat(
      below?.map((row) => ({ ...row, file: join(shelf!.folder, row.file) })) ??
        (await fileReports(inputs[index], setup, plan, sources)),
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

async function folderResults(
  search: Search,
  setup: AnalysisSetup,
  plan: SpecPlan | undefined,
  options: FolderRunOptions,
): Promise<Results> {
  const { analysisWork, resultsOf } = await import('./folder');
  const { runInTerminal } = await import('../../folders/terminal-run');
  return resultsOf(await runInTerminal(analysisWork(search, setup, plan), options));
}

/** With the baseline that the run had, unless another is given. */
async function recall(
  id: number,
  options: AnalyzeCommandOptions,
  given: Baseline | undefined,
): Promise<[Results, Baseline | undefined]> {
  const { resultsOf } = await import('./folder');
  const { recallInTerminal } = await import('../../folders/terminal-run');
  const run = await recallInTerminal<AnalysisSetup, MeasuredReport>(id, 'analysis', options);
  const baseline = given ?? run.setup.baseline;
  const results = resultsOf({ ...run, setup: { ...run.setup, baseline } }, options.budget);
  if (!results.gpu && hasGpuBudget(results.budgets))
    throw new UsageError('the analysis ran without a GPU, so it has no figures for that budget');
  return [results, baseline];
}
