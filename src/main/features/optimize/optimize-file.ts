import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { InputError } from '../../../core/base/errors';
import { optimizeBytes } from '../../../core/pipeline/optimize';
import { inFormOf, moduleFormOf } from '../../../core/spirv/loading/load';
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

/** The output has the input's name, so text stays text. */
async function optimized(
  { input, flags }: FileTask,
  onReport?: (text: string) => void,
): Promise<{ bytes: Uint8Array; result: Uint8Array | string; warnings: readonly string[] }> {
  const bytes = await namingFile(input, () => readInputFile(input));
  const { binary, warnings } = await namingFile(input, () => optimizeBytes(bytes, flags, onReport));
  return { bytes, result: inFormOf(bytes, binary), warnings };
}

/** Reads, optimizes and writes one file. */
export async function optimizeFile(task: FileTask): Promise<FileResult> {
  const { output } = task;
  let report = '';
  const { bytes, result, warnings } = await optimized(task, (text) => (report += text));
  await namingFile(dirname(output), () => mkdirSync(dirname(output), { recursive: true }));
  writeOutputFile(output, result, { form: moduleFormOf(bytes) });
  return { warnings, report };
}

/** Whether nothing would be lost: the output's place holds the input or its result, or the input fails. */
export async function isHarmless(task: FileTask): Promise<boolean> {
  const older = Buffer.from(await namingFile(task.output, () => readInputFile(task.output)));
  try {
    const { bytes, result } = await optimized(task);
    return older.equals(bytes) || older.equals(Buffer.from(result));
  } catch (error) {
    if (error instanceof InputError) return true;
    throw error;
  }
}
