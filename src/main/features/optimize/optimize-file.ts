import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { InputError } from '../../../core/base/errors';
import { optimizeBytes, type Optimized } from '../../../core/pipeline/optimize';
import { arraysIn, inFormOf, moduleFormOf } from '../../../core/spirv/loading/load';
import { namingFile } from '../../platform/file-errors';
import { readInputFile, writeOutputFile } from '../../platform/files';

export interface FileTask {
  readonly input: string;
  readonly output: string;
  readonly flags: readonly string[];
  /** If the input is source. */
  readonly compiled?: Uint8Array;
}

export interface FileResult {
  readonly warnings: readonly string[];
  /** The text of `--print-all` and `--time-report`. */
  readonly report: string;
}

interface Rewritten {
  readonly result: Uint8Array | string;
  readonly warnings: readonly string[];
}

/** Text stays text, and each array of a header stays in its place. */
export async function optimizeInForm(
  file: Uint8Array,
  flags: readonly string[],
  onReport?: (text: string) => void,
): Promise<Rewritten> {
  const results: Optimized[] = [];
  for (const { name, read } of arraysIn(file)) {
    const result = await namingFile(name, () => optimizeBytes(read(), flags, onReport));
    results.push({ ...result, warnings: result.warnings.map((warning) => `${name}: ${warning}`) });
  }
  if (results.length === 0) results.push(optimizeBytes(file, flags, onReport));
  return {
    result: inFormOf(file, ...results.map(({ binary }) => binary)),
    warnings: results.flatMap(({ warnings }) => warnings),
  };
}

async function optimized(
  { input, flags, compiled }: FileTask,
  onReport?: (text: string) => void,
): Promise<Rewritten & { bytes: Uint8Array }> {
  return namingFile(input, async () => {
    const bytes = compiled ?? (await readInputFile(input));
    return { bytes, ...(await optimizeInForm(bytes, flags, onReport)) };
  });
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
