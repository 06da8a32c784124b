import { statSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../../../core/base/errors';
import type { GpuTarget } from '../../../core/tools/gpu/measurement';
import { namingFile } from '../../platform/file-errors';
import { readRegularFile } from '../../platform/files';
import { findModules } from '../../platform/find-modules';
import { sayLeftOut } from '../../platform/left-out';
import { inputName, isStdin, withInput, writeOutput } from '../../platform/io';
import { ExitCode, jsonText, printable, say, table } from '../../platform/terminal';
import { listTargets, measure, resolveTarget, targetOfCommand, type MeasureOptions } from '../../toolchains/drivers';
import { asJson, folderText, moduleText, type FileFigures } from './text';

interface IsaOptions {
  readonly db?: string;
  readonly gpu?: string;
  readonly list?: boolean;
  readonly code?: boolean;
  readonly timeLimit?: number;
  readonly targetEnv?: string;
  readonly json?: boolean;
}

export async function isa(input: string | undefined, options: IsaOptions): Promise<void> {
  if (options.list && input !== undefined) throw new UsageError('--list takes no module');
  if (options.list) return printTargets(options);
  if (input === undefined) throw new UsageError('name a module or a folder, or give --list');
  const isFolder = await namingFile(input, () => !isStdin(input) && statSync(input).isDirectory());
  const target = await targetOfCommand(options);
  const own = { code: options.code ?? !isFolder, timeLimitSeconds: options.timeLimit, targetEnv: options.targetEnv };
  const rows: FileFigures[] = isFolder
    ? await measureFolder(input, target, own)
    : [{ ...(await measure(await withInput(input, (bytes) => bytes), target, own)), file: inputName(input) }];

  if (options.json) writeOutput('-', jsonText(rows.map(asJson), isFolder ? 0 : 2));
  else writeOutput('-', isFolder && !own.code ? folderText(rows, target) : rows.flatMap(moduleText).join('\n'));
  for (const { file, failure, entryPoints } of rows) {
    if (failure === undefined) continue;
    process.exitCode = ExitCode.Failed;
    if (entryPoints.length === 0) say(`error: ${file}: ${failure}`);
    for (const entry of entryPoints) if (entry.failure) say(`error: ${file}: ${entry.name}: ${entry.failure}`);
  }
}

async function printTargets({ json }: IsaOptions): Promise<void> {
  const targets = await listTargets();
  const rows = targets.map(({ name, description, driver, kind }) =>
    [name, description, kind === 'gpu' ? 'yes' : 'no', driver].map(printable),
  );
  if (json) writeOutput('-', jsonText(targets));
  else if (rows.length > 0) writeOutput('-', table([['Name', 'GPU', 'In this machine', 'Driver'], ...rows]));
  // It fails, and says why.
  if (targets.length === 0) await resolveTarget();
}

/** Rows are named relative to the folder, and sorted by name. */
async function measureFolder(folder: string, target: GpuTarget, options: MeasureOptions): Promise<FileFigures[]> {
  const [{ inBatch }, { withFolderProgress }] = await Promise.all([
    import('../../platform/jobs/jobs'),
    import('../../platform/cli/folder-progress'),
  ]);
  const { modules, unreadable, leftOut } = findModules(folder);
  const unread = (file: string, { message }: Error): FileFigures => ({
    file,
    target,
    entryPoints: [],
    failure: message.replace(`${join(folder, file)}: `, ''),
  });
  const measureOne = ({ path: file }: { path: string }): Promise<FileFigures> =>
    readRegularFile(join(folder, file)).then(
      async (bytes) => ({ ...(await measure(bytes, target, options)), file }),
      (error: unknown) => unread(file, error as Error),
    );
  const rows = await withFolderProgress((_, onProgress) => inBatch(modules, measureOne, { onProgress }));
  sayLeftOut(leftOut);
  return [...rows, ...unreadable.map(({ path, error }) => unread(path, error))].sort((a, b) =>
    a.file < b.file ? -1 : 1,
  );
}
