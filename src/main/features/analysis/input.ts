import { analyzeBytes } from '../../../core/tools/report/analyze';
import type { FileReport } from '../../../core/tools/report/model/types';
import { InputError } from '../../../core/base/errors';
import type { FileOptions } from './analyze-file';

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
