import { isCodeName } from '../../../core/base/code-file';
import { UsageError } from '../../../core/base/errors';
import { optimizeBytes } from '../../../core/pipeline/optimize';
import { arraysIn, moduleFormOf } from '../../../core/spirv/loading/load';
import { namingFile } from '../../platform/file-errors';
import { claimOutput, inputName, isStdout, writeOutput } from '../../platform/io';
import { readOptimizerArguments } from '../../toolchains/optimizers/optimizer-arguments';
import { printReport, warnAbout } from '../../platform/terminal';
import { optimizeSooner } from '../../platform/cli/warm-up';
import { flagsWith, folderOf, readModuleInput, shelfOf } from '../../sources/input';
import { withTargetOf, type SourceOptions } from '../../sources/options';

export interface OptOptions extends SourceOptions {
  readonly output?: string;
  readonly outDir?: string;
}

export async function opt(args: readonly string[], given: OptOptions): Promise<void> {
  const { input, flags } = await readOptimizerArguments(args);
  const options = withTargetOf(flags, given);
  const { output, outDir } = options;
  if (!output && !outDir) throw new UsageError('no output is given: add -o FILE, or --out-dir DIR for a folder');
  const shelf = outDir ? await shelfOf(input, options) : undefined;
  if (outDir && shelf) return (await import('./opt-folder')).optimizeFolder(shelf, outDir, flags, options);
  if (!output) throw new UsageError(`${inputName(input)} is not a folder: use -o in place of --out-dir`);
  if ((await folderOf(input)) !== undefined) throw new UsageError(`${input} is a folder: use --out-dir in place of -o`);
  const isToCode = isCodeName(output);
  const takesArrays = isToCode || isStdout(output);
  const { bytes, ...settings } = await readModuleInput(input, options, { hasSettings: true, takesArrays });
  const isHeader = isToCode ? moduleFormOf(bytes) === 'array' : arraysIn(bytes).length > 0;
  await optimizeSooner(bytes.length);
  const { result, warnings } = await namingFile(inputName(input), async () => {
    if (isHeader)
      return (await import('./optimize-file')).optimizeInForm(bytes, flagsWith(settings, flags), printReport);
    const { binary, warnings } = optimizeBytes(bytes, flagsWith(settings, flags), printReport);
    return { result: binary, warnings };
  });
  warnAbout(inputName(input), warnings);
  if (isToCode && !isHeader) await claimOutput(output, { form: 'binary', isInPlace: true });
  writeOutput(output, result);
}
