import type { AnalyzeOptions, FileReport } from '../../../core/tools/report/model/types';
import { readRegularFile } from '../../platform/files';
import { analyzeInput } from './input';

export interface FileOptions extends AnalyzeOptions {
  readonly targetEnv?: string;
  readonly maxIdBound?: number;
}

export interface AnalyzeTask {
  readonly path: string;
  /** What the report calls it. */
  readonly file: string;
  readonly options: FileOptions;
}

/** A file that cannot be read or is invalid gives a report with an error, which does not repeat its name. */
export function analyzeFile({ path, file, options }: AnalyzeTask): Promise<FileReport> {
  return analyzeInput(file, path, () => readRegularFile(path), options);
}

/** A report is many small objects, which cross between threads faster as one string. */
export async function analyzeFileAsJson(task: AnalyzeTask): Promise<string> {
  return JSON.stringify(await analyzeFile(task));
}
