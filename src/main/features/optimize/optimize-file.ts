import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { optimizeBytes } from '../../../core/pipeline/optimize';
import { inFormOf } from '../../../core/spirv/loading/load';
import { namingFile } from '../../platform/file-errors';
import { readInputFile, writeOutputFile } from '../../platform/files';

export interface FileTask {
  readonly input: string;
  readonly output: string;
  readonly flags: readonly string[];
}

export interface FileResult {
  readonly warnings: readonly string[];
  /** The text of `--print-all` and `--time-report`. */
  readonly report: string;
}

/** Reads, optimizes and writes one file. */
export async function optimizeFile({ input, output, flags }: FileTask): Promise<FileResult> {
  let report = '';
  const bytes = await namingFile(input, () => readInputFile(input));
  const { binary, warnings } = await namingFile(input, () => optimizeBytes(bytes, flags, (text) => (report += text)));
  await namingFile(dirname(output), () => mkdirSync(dirname(output), { recursive: true }));
  // The output has the input's name, so text stays text.
  writeOutputFile(output, inFormOf(bytes, binary));
  return { warnings, report };
}
