import { diffModules } from '../../../core/diff/diff';
import { unifiedListing } from '../../../core/diff/listing';
import { UsageError } from '../../../core/base/errors';
import { loadWords } from '../../../core/spirv/loading/load';
import { inputName, isStdin, withInput, writeOutput } from '../../platform/io';
import { ExitCode, printable, printJson } from '../../platform/terminal';

export interface DiffOptions {
  readonly context: number;
  readonly targetEnv?: string;
  readonly json?: boolean;
}

/** The build runs `diff` to make the code cache, and must stay below this: a cache holds only for its V8's flags. */
const LARGE_WORDS = 50_000;

/** Node 20 spends more on optimizing the many briefly hot functions of a diff than that saves. */
async function optimizeLater(): Promise<void> {
  if (process.versions.v8.startsWith('11.')) (await import('node:v8')).setFlagsFromString('--interrupt-budget=2000000');
}

export async function diff(pathA: string, pathB: string, { context, targetEnv, json }: DiffOptions): Promise<void> {
  if (isStdin(pathA) && isStdin(pathB)) throw new UsageError('only one of the two modules can come from stdin');
  // A broken module is the one that people most want to compare with a good one.
  const load = (bytes: Uint8Array): Uint32Array => loadWords(bytes, { targetEnv, skipValidation: true }).words;
  const [a, b] = [await withInput(pathA, load), await withInput(pathB, load)];
  if (a.length + b.length > LARGE_WORDS) await optimizeLater();
  const result = diffModules(a, b);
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
