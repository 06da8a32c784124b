import { statSync } from 'node:fs';
import { extname, join } from 'node:path';
import { checkPipeline } from '../../../core/tools/report/findings/pipeline';
import type { Severity } from '../../../core/tools/report/model/finding-kinds';
import { isOpenEnded, type MetricName } from '../../../core/tools/report/model/metrics';
import type { FileReport } from '../../../core/tools/report/model/types';
import { UsageError } from '../../../core/base/errors';
import { allFindings, describeOverrun, isAtLeast, overrunsOf, type Budgets, type Results } from './formats/results';
import { analyzeInput, type FileOptions } from './analyze-file';
import { namingFile } from '../../platform/file-errors';
import { inputName, isStdin, withInput, writeOutput } from '../../platform/io';
import { counted, ExitCode, jsonText, say } from '../../platform/terminal';

const FORMATS = {
  text: async (results: Results) => (await import('./formats/text')).asText(results),
  json: asJson,
  csv: async (results: Results) => (await import('./formats/csv')).asCsv(results),
  sarif: async (results: Results) => jsonText((await import('./formats/sarif')).sarifOf(results)),
  html: async (results: Results) => (await import('./formats/html')).asHtml(results),
};
type Format = keyof typeof FORMATS;

export interface AnalyzeCommandOptions extends FileOptions {
  readonly format?: Format;
  readonly json?: boolean;
  readonly output: string;
  readonly failOn?: Severity;
  readonly budget?: Budgets;
  readonly pipeline?: boolean;
}

export async function analyze(inputs: readonly string[], options: AnalyzeCommandOptions): Promise<void> {
  if (inputs.filter(isStdin).length > 1) throw new UsageError('only one module can come from stdin');
  const format = formatOf(options);
  const folders = await Promise.all(
    inputs.map((input) => namingFile(input, () => !isStdin(input) && statSync(input).isDirectory())),
  );
  const { disable, targetEnv, maxIdBound } = options;
  // The chart of pressure needs every instruction, which is too much for a whole folder.
  const detail = options.detail ?? (format === 'html' && !folders.includes(true));
  const own = { disable, targetEnv, maxIdBound, detail };
  const folder = inputs.length === 1 && folders[0] ? inputs[0] : '';

  let reports: FileReport[] = [];
  for (const [index, input] of inputs.entries()) {
    const rows = folders[index] ? await folderReports(input, own) : [await fileReport(input, own)];
    reports = reports.concat(
      folders[index] && !folder ? rows.map((row) => ({ ...row, file: join(input, row.file) })) : rows,
    );
  }
  const isComplete = reports.every(({ error }) => error === undefined);
  if (options.pipeline && isComplete) reports = checkPipeline(reports, disable);
  const results = { reports, budgets: options.budget ?? {}, folder };
  const hasNothingToShow = format === 'text' && !folder && reports.length === 1 && !isComplete;
  if (!hasNothingToShow) writeOutput(options.output, await FORMATS[format](results));

  for (const doubt of doubtsAbout(results)) say(`warning: ${doubt}`);
  const complaints = complaintsAbout(results, options.failOn);
  if (options.pipeline && !isComplete) complaints.push('the stages were not checked against each other');
  for (const complaint of complaints) say(`error: ${complaint}`);
  if (complaints.length > 0) process.exitCode = ExitCode.Failed;
}

/** Indenting would triple the size of a folder's report. */
function asJson({ reports, budgets }: Results): string {
  const rows = reports.map((report) => ({
    ...report,
    entryPoints: report.entryPoints.map((entry) => ({ ...entry, overBudget: overrunsOf(entry, budgets) })),
  }));
  return jsonText(rows, rows.length === 1 ? 2 : 0);
}

function formatOf({ format, json, output }: AnalyzeCommandOptions): Format {
  const extension = extname(output).slice(1).toLowerCase();
  return format ?? (json ? 'json' : Object.hasOwn(FORMATS, extension) ? (extension as Format) : 'text');
}

function fileReport(input: string, options: FileOptions): Promise<FileReport> {
  return analyzeInput(inputName(input), inputName(input), () => withInput(input, (bytes) => bytes), options);
}

async function folderReports(folder: string, options: FileOptions): Promise<FileReport[]> {
  const [{ analyzeFolder }, { withFolderProgress }] = await Promise.all([
    import('./folder'),
    import('../../platform/cli/folder-progress'),
  ]);
  return withFolderProgress((jobs, onProgress) => analyzeFolder(jobs, folder, { ...options, onProgress }));
}

/** A figure that is within its budget, but may be any amount too low. */
function doubtsAbout({ reports, budgets }: Results): string[] {
  return reports.flatMap(({ file, entryPoints }) =>
    entryPoints.flatMap(({ name, metrics }) =>
      (Object.entries(budgets) as [MetricName, number][])
        .filter(([metric, limit]) => isOpenEnded(metrics, metric) && metrics[metric] <= limit)
        .map(([metric]) => `${file}: ${name}: ${metric} is within its budget only with one trip for ${counted(metrics.unknownLoops, 'loop')} of unknown length`),
    ),
  );
}

function complaintsAbout({ reports, budgets }: Results, failOn: Severity | undefined): string[] {
  const grave = failOn ? allFindings(reports).filter((found) => isAtLeast(found, failOn)).length : 0;
  return [
    ...reports.flatMap(({ file, error }) => (error === undefined ? [] : `${file}: ${error}`)),
    ...reports.flatMap(({ file, entryPoints }) =>
      entryPoints.flatMap((entry) =>
        overrunsOf(entry, budgets).map((overrun) => `${file}: ${entry.name}: ${describeOverrun(overrun)}`),
      ),
    ),
    ...(grave > 0 ? [`${counted(grave, 'finding')} of severity ${failOn} or graver`] : []),
  ];
}
