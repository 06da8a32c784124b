import type { AnalyzeOptions, FileReport } from '../../../core/tools/report/model/types';
import { analyzeBytes } from '../../../core/tools/report/analyze';
import { InputError } from '../../../core/base/errors';

export interface FileOptions extends AnalyzeOptions {
  readonly targetEnv?: string;
  readonly maxIdBound?: number;
}

export interface AnalyzeTask {
  readonly bytes: Uint8Array;
  readonly options: FileOptions;
}

export function readOptionsOf({ targetEnv, maxIdBound }: FileOptions): Pick<FileOptions, 'targetEnv' | 'maxIdBound'> {
  return { targetEnv, maxIdBound };
}

/** What is no valid module gives a report with an error. */
export function reportOfBytes(file: string, bytes: Uint8Array, options: FileOptions): FileReport {
  try {
    return { file, ...analyzeBytes(bytes, options) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { file, error: error.message, entryPoints: [] };
  }
}

/** A report is many small objects, which cross between threads faster as one text. Its `file` is empty. */
export function analyzeAsJson({ bytes, options }: AnalyzeTask): Uint8Array {
  return new TextEncoder().encode(JSON.stringify(reportOfBytes('', bytes, options)));
}
