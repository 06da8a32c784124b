import type { AnalyzeOptions, FileReport } from '../../../core/tools/report/model/types';
import { readRegularFile } from '../../platform/files';
import { analyzeBytes } from '../../../core/tools/report/analyze';
import { InputError } from '../../../core/base/errors';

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

/** What cannot be read or is invalid gives a report with an error. That leaves out `path`, which errors of `read` start with. */
export async function analyzeInput(
  file: string,
  path: string,
  read: () => Promise<Uint8Array>,
  options: FileOptions,
): Promise<FileReport> {
  try {
    return { file, ...analyzeBytes(await read(), options) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { file, error: error.message.replace(`${path}: `, ''), entryPoints: [] };
  }
}

/** A report is many small objects, which cross between threads faster as one string. */
export async function analyzeFileAsJson({ path, file, options }: AnalyzeTask): Promise<string> {
  return JSON.stringify(await analyzeInput(file, path, () => readRegularFile(path), options));
}
