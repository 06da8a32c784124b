import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { InputError, UsageError } from '../../../core/base/errors';
import { getOrAdd } from '../../../core/base/maps';
import { aboutFile, namingFile } from '../../platform/file-errors';
import { readRegularFile, writeOutputFile } from '../../platform/files';
import { sha256 } from '../../platform/hash';
import { inBatch, Jobs } from '../../platform/jobs/jobs';
import { ThreadError } from '../../platform/jobs/pool';
import { sayLeftOut } from '../../platform/left-out';
import { checkOutputFolder } from '../../platform/output-guard';
import { isEarlierOutput, noteOutput } from './earlier-outputs';
import { areNested, planOutputs, seenFrom, type FolderOutput } from './folder-outputs';
import type { FileTask } from './optimize-file';
import { counted, fail, printable, printReport, say, warnAbout } from '../../platform/terminal';
import { optimizeSooner } from '../../platform/cli/warm-up';
import { placeOf } from '../../platform/outputs/places';
import { Builder } from '../../sources/builder';
import { findVariants } from '../../sources/find';
import { flagsWith } from '../../sources/input';
import { hasCompileOptions, type SourceOptions } from '../../sources/options';
import type { Shelf } from '../../sources/variant';
import * as tasks from './tasks';

export async function optimizeFolder(
  shelf: Shelf,
  outDir: string,
  flags: readonly string[],
  options: SourceOptions,
): Promise<void> {
  const { folder, only } = shelf;
  checkOutputFolder(outDir);
  // An output folder may lie inside, and a second run must not take the first one's results.
  const { variants, unreadable, leftOut } = await findVariants({ ...shelf, options, except: seenFrom(folder, outDir) });
  const isUnasked = !only && !options.sources && !hasCompileOptions(options);
  if (isUnasked && placeOf(folder) === placeOf(outDir) && variants.some(({ compile, project }) => compile && !project))
    throw new UsageError(
      `the next run would take ${folder} for a folder of modules: add --sources, or name another output folder`,
    );
  const outputs = planOutputs(folder, outDir, variants);
  // A folder apart is the build's to fill, as a file that -o names is.
  const isAmongSources = areNested(folder, outDir);
  await optimizeSooner();
  const jobs = new Jobs();
  const builder = new Builder(folder, { db: options.db, debugInfo: 'none' });
  const taskOf = async ({ variant, input, output }: FolderOutput): Promise<FileTask> => ({
    input,
    output,
    flags: flagsWith(variant, flags),
    compiled: variant.compile && (await namingFile(input, () => builder.bytesOf(variant))),
  });
  try {
    const unknown = outputs.filter(({ isTaken, output }) => isAmongSources && isTaken && !isEarlierOutput(output));
    await refuseOtherShaders(jobs, unknown, taskOf);
    for (const { error } of unreadable) fail(error);
    await namingFile(outDir, () => mkdirSync(outDir, { recursive: true }));
    const firstOutputs = new Map<string, Promise<string>>();
    const successes = await inBatch(outputs, async (planned) => {
      const isDone = await succeeds(planned.input, async () => optimizeOnce(jobs, await taskOf(planned), firstOutputs));
      if (isDone && isAmongSources) noteOutput(planned.output);
      return isDone;
    });
    const failed = successes.filter((isDone) => !isDone).length;
    sayLeftOut(leftOut);
    if (builder.summary) say(builder.summary);
    const noun = variants.some(({ isArray }) => isArray) ? 'file' : 'module';
    say(`optimized ${counted(outputs.length - failed, noun)}${failed > 0 ? `; ${failed} failed` : ''}`);
  } finally {
    await jobs.close();
  }
}

/** What no earlier run is known to have written may go only if nothing is lost with it. */
async function refuseOtherShaders(
  jobs: Jobs,
  unknown: readonly FolderOutput[],
  taskOf: (planned: FolderOutput) => Promise<FileTask>,
): Promise<void> {
  // Source that does not compile replaces nothing.
  const harmless = await inBatch(unknown, (planned) =>
    taskOf(planned).then(
      (task) => jobs.run(tasks.isHarmless, task),
      () => true,
    ),
  );
  const others = unknown.filter((_, index) => !harmless[index]);
  if (others.length === 0) return;
  const rest = others.length > 1 ? ` and ${counted(others.length - 1, 'other shader')}` : '';
  throw new UsageError(
    `this would replace ${others[0].output}${rest}, which no earlier run wrote; ` +
      'move or delete what is there, or name an output folder apart from the input folder',
  );
}

/** A permutation that is identical to an earlier one gets a copy of its output. */
async function optimizeOnce(jobs: Jobs, task: FileTask, firstOutputs: Map<string, Promise<string>>): Promise<void> {
  const { input, output, flags, compiled } = task;
  const optimize = async (): Promise<string> => {
    const { report, warnings } = await jobs.run(tasks.optimizeFile, task);
    if (report) printReport(`; ${printable(input)}\n${report}`);
    warnAbout(input, warnings);
    return output;
  };
  const first = await (compiled ? getOrAdd(firstOutputs, [sha256(compiled), ...flags].join(), optimize) : optimize());
  if (first === output) return;
  await namingFile(dirname(output), () => mkdirSync(dirname(output), { recursive: true }));
  writeOutputFile(output, await readRegularFile(first), { form: 'binary' });
}

async function succeeds(input: string, work: () => Promise<void>): Promise<boolean> {
  try {
    await work();
    return true;
  } catch (error) {
    if (error instanceof ThreadError) fail(aboutFile(input, error));
    else if (error instanceof InputError) fail(error);
    else fail(new Error(`${input}: ${(error as Error).message}`, { cause: error }));
    return false;
  }
}
