import { diffModules } from '../../../core/diff/diff';
import { unifiedListing } from '../../../core/diff/listing';
import { UsageError } from '../../../core/errors';
import { loadWords } from '../../../core/load';
import { inputName, isStdin, withInput, writeOutput } from '../io';
import { ExitCode, printable, printJson } from '../terminal';

export interface DiffOptions {
  readonly context: number;
  readonly targetEnv?: string;
  readonly json?: boolean;
}

export async function diff(pathA: string, pathB: string, { context, targetEnv, json }: DiffOptions): Promise<void> {
  if (isStdin(pathA) && isStdin(pathB)) throw new UsageError('only one of the two modules can come from stdin');
  // A broken module is the one that people most want to compare with a good one.
  const load = (bytes: Uint8Array): Uint32Array => loadWords(bytes, { targetEnv, skipValidation: true }).words;
  const result = diffModules(await withInput(pathA, load), await withInput(pathB, load));
  if (json) {
    printJson({ identical: result.identical, counts: result.counts() });
  } else if (!result.identical) {
    const listing = unifiedListing(result, context)
      .join('\n')
      .replace(/[^\P{Cc}\t\n]/gu, printable);
    writeOutput('-', `--- ${printable(inputName(pathA))}\n+++ ${printable(inputName(pathB))}\n${listing}\n`);
  }
  if (!result.identical) process.exitCode = ExitCode.Failed;
}
