import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { inFormOf } from '../../../core/spirv/loading/load';
import { optimizeBytes } from '../../../core/pipeline/optimize';
import { namingFile } from '../../platform/file-errors';
import { readInputFile, writeOutputFile } from '../../platform/files';
import type { Recording } from '../../store/history/session';
import type { TaskContext } from '../../platform/jobs/tasks';
import { optimizerFor } from '../../toolchains/optimizers/choose';
import { recordOrShowInvalid } from '../../toolchains/optimizers/invalid-input';
import type { ExternalChoice, Progress, RecordRequest } from '../../toolchains/optimizers/optimizer';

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

export async function record(
  { request, optimizer }: { request: RecordRequest; optimizer: ExternalChoice | undefined },
  { signal, report }: TaskContext<Progress>,
): Promise<Recording> {
  const chosen = optimizerFor(optimizer);
  const listener = { signal, onProgress: report };
  return request.showsInvalid ? recordOrShowInvalid(chosen, request, listener) : chosen.record(request, listener);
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
