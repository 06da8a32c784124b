import { statSync } from 'node:fs';
import { UsageError } from '../../../core/base/errors';
import { optimizeBytes } from '../../../core/pipeline/optimize';
import { namingFile } from '../../platform/file-errors';
import { inputName, isStdin, withInput, writeOutput } from '../../platform/io';
import { readOptimizerArguments } from '../../toolchains/optimizers/optimizer-arguments';
import { printReport, warnAbout } from '../../platform/terminal';
import { optimizeSooner } from '../../platform/cli/warm-up';

export interface OptOptions {
  readonly output?: string;
  readonly outDir?: string;
}

export async function opt(args: readonly string[], { output, outDir }: OptOptions): Promise<void> {
  const { input, flags } = await readOptimizerArguments(args);
  if (!output && !outDir) throw new UsageError('no output is given: add -o FILE, or --out-dir DIR for a folder');
  const isFolder = !isStdin(input) && (await namingFile(input, () => statSync(input).isDirectory()));
  if (isFolder) {
    if (!outDir) throw new UsageError(`${input} is a folder: use --out-dir in place of -o`);
    const { optimizeFolder } = await import('./opt-folder');
    return optimizeFolder(input, outDir, flags);
  }
  if (!output) throw new UsageError(`${inputName(input)} is not a folder: use -o in place of --out-dir`);
  const { binary, warnings } = await withInput(input, async (bytes) => {
    await optimizeSooner(bytes.length);
    return optimizeBytes(bytes, flags, printReport);
  });
  warnAbout(inputName(input), warnings);
  writeOutput(output, binary);
}
