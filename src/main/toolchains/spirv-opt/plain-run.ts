import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { readInputFile } from '../../platform/files';
import { DEFAULT_TIME_LIMIT_SECONDS, type ExternalChoice } from '../optimizer';
import { runProgram, type Exit } from '../../platform/processes';
import { withScratchFolder } from '../../platform/scratch';
import { checkTemporarySpace, writeTemporaryFile } from '../../platform/temporary-space';
import { spirvOptArguments } from './interface-scopes';

export interface PlainRun extends Exit {
  /** What it wrote. After a failure that can be a copy of the input. */
  readonly output: Uint8Array | undefined;
}

/** Runs a spirv-opt once on a binary, with exactly these flags. */
export async function runPlainly(
  { path, timeLimitSeconds = DEFAULT_TIME_LIMIT_SECONDS }: ExternalChoice,
  flags: readonly string[],
  binary: Uint8Array,
  signal: AbortSignal | undefined,
): Promise<PlainRun> {
  return withScratchFolder(async (folder) => {
    const [input, output] = [join(folder, 'input.spv'), join(folder, 'output.spv')];
    await writeTemporaryFile(input, binary);
    const args = [...(await spirvOptArguments(flags, output)), input, '-o', output];
    const exit = await runProgram(resolve(path), args, { signal, timeLimitSeconds });
    await checkTemporarySpace(folder, output);
    return { ...exit, output: existsSync(output) ? await readInputFile(output) : undefined };
  });
}

/** What spirv-opt printed, on one line. */
export function oneLine(said: string): string {
  return said.replace(/^error: (line 0: )?/, '').replace(/\s*\n\s*/g, ' ');
}

/** Whether what a run said that failed without writing a file is about its flags. */
export function isAboutFlags(said: string): boolean {
  return /flag|argument|--|input file/i.test(said);
}
