import { analyzeBytes } from '../../core/analysis/report/analyze';
import type { AnalyzeOptions, FileReport } from '../../core/analysis/report/types';
import { InputError } from '../../core/errors';
import { namingFile } from '../file-errors';
import { readInputFile } from '../files';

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
export async function analyzeFile({ path, file, options }: AnalyzeTask): Promise<FileReport> {
  try {
    return { file, ...(await namingFile(path, async () => analyzeBytes(await readInputFile(path), options))) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { file, error: error.message.slice(`${path}: `.length), entryPoints: [] };
  }
}
