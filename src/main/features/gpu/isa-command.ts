import { join } from 'node:path';
import { UsageError } from '../../../core/base/errors';
import { getOrAdd } from '../../../core/base/maps';
import type { GpuTarget } from '../../../core/tools/gpu/measurement';
import { measuredWith } from '../../../core/tools/gpu/plan';
import { namingFile } from '../../platform/file-errors';
import { sayLeftOut } from '../../platform/left-out';
import { inputName, writeOutput } from '../../platform/io';
import { ExitCode, jsonText, printable, say, table } from '../../platform/terminal';
import { listTargets, measure, resolveTarget, targetOfCommand, type MeasureOptions } from '../../toolchains/drivers';
import { sha256 } from '../../platform/hash';
import type { Jobs } from '../../platform/jobs/jobs';
import type { Search } from '../../sources/find';
import { readModuleInput, shelfOf, splitLabel } from '../../sources/input';
import type { SourceOptions } from '../../sources/options';
import { shipModule } from '../../sources/ship';
import type { SpecOptions } from '../../sources/spec-option';
import { SpecPlan } from '../../sources/spec-plan';
import { nameOf, type Variant } from '../../sources/variant';
import { asJson, folderText, moduleText, type FileFigures } from './text';

interface IsaOptions extends SourceOptions, SpecOptions {
  readonly gpu?: string;
  readonly list?: boolean;
  readonly code?: boolean;
  readonly timeLimit?: number;
  readonly json?: boolean;
}

export async function isa(input: string | undefined, options: IsaOptions): Promise<void> {
  if (options.list && input !== undefined) throw new UsageError('--list takes no module');
  if (options.list) return printTargets(options);
  if (input === undefined) throw new UsageError('name a module or a folder, or give --list');
  const shelf = await shelfOf(input, options);
  const isFolder = shelf !== undefined;
  const target = await targetOfCommand(options);
  const { spec, targetEnv } = options;
  const plan = spec && new SpecPlan(spec, { targetEnv });
  const isMany = isFolder || Object.values(spec ?? {}).some((values) => values.length > 1);
  const own = { code: options.code ?? !isMany, timeLimitSeconds: options.timeLimit, targetEnv };
  const rows = isFolder
    ? await measureFolder(
        { ...shelf, options, isSpecialized: true, pinned: Object.keys(spec ?? {}) },
        plan,
        target,
        own,
      )
    : await measureFile(input, options, plan, target, own);

  if (options.json) writeOutput('-', jsonText(rows.map(asJson), isFolder ? 0 : 2));
  else writeOutput('-', isMany && !own.code ? folderText(rows, target) : rows.flatMap(moduleText).join('\n'));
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

async function measureFile(
  input: string,
  sources: SourceOptions,
  plan: SpecPlan | undefined,
  target: GpuTarget,
  options: MeasureOptions,
): Promise<FileFigures[]> {
  const { path, label } = splitLabel(input);
  const module = { ...(await readModuleInput(input, sources, { isShipped: true })), label };
  const rows: FileFigures[] = [];
  for (const each of (await plan?.ofModule(module, module.bytes)) ?? [module]) {
    const file = nameOf({ path: inputName(path), label: each.label });
    const bytes = await namingFile(file, () => shipModule({ ...each, options: { targetEnv: options.targetEnv } }));
    rows.push(withValues(each, { ...(await measure(bytes, target, options)), file }));
  }
  return rows;
}

function withValues({ spec }: Pick<Variant, 'spec'>, figures: FileFigures): FileFigures {
  return spec ? { ...measuredWith(spec, figures), specialization: spec } : figures;
}

/** Rows are named relative to the folder, and sorted by name. */
async function measureFolder(
  search: Search,
  plan: SpecPlan | undefined,
  target: GpuTarget,
  options: MeasureOptions,
): Promise<FileFigures[]> {
  const [{ inBatch }, { withFolderProgress }, { findVariants }, { Builder }] = await Promise.all([
    import('../../platform/jobs/jobs'),
    import('../../platform/cli/folder-progress'),
    import('../../sources/find'),
    import('../../sources/builder'),
  ]);
  const { variants, unreadable, leftOut } = await findVariants(search);
  const builder = new Builder(search.folder, { db: search.options.db, debugInfo: 'none' });
  const unread = (file: string, { message }: Error): FileFigures => ({
    file,
    target,
    entryPoints: [],
    failure: message.replace(`${join(search.folder, file)}: `, ''),
  });
  const done = new Map<string, ReturnType<typeof measure>>();
  const measureOne = (variant: Variant, jobs: Jobs): Promise<FileFigures> =>
    builder.shipped(variant, jobs, { targetEnv: options.targetEnv }).then(
      async (bytes) =>
        withValues(variant, {
          ...(await getOrAdd(done, sha256(bytes), () => measure(bytes, target, options))),
          file: nameOf(variant),
        }),
      (error: unknown) => unread(nameOf(variant), error as Error),
    );
  const rows = await withFolderProgress(async (jobs, onProgress) =>
    inBatch((await plan?.ofVariants(variants, builder, jobs)) ?? variants, (each) => measureOne(each, jobs), {
      onProgress,
    }),
  );
  sayLeftOut(leftOut);
  if (builder.summary) say(builder.summary);
  return [...rows, ...unreadable.map(({ path, error }) => unread(path, error))].sort((a, b) =>
    a.file < b.file ? -1 : 1,
  );
}
