import { mkdirSync } from 'node:fs';
import { InputError, UsageError } from '../../../core/base/errors';
import { aboutFile, namingFile } from '../../platform/file-errors';
import { findModules } from '../../platform/find-modules';
import { inBatch, Jobs } from '../../platform/jobs/jobs';
import { ThreadError } from '../../platform/jobs/pool';
import { sayLeftOut } from '../../platform/left-out';
import { checkOutputFolder } from '../../platform/output-guard';
import { isEarlierOutput, noteOutput } from './earlier-outputs';
import { areNested, planOutputs, seenFrom, type FolderOutput } from './folder-outputs';
import type { FileTask } from './optimize-file';
import { counted, fail, printable, printReport, say, warnAbout } from '../../platform/terminal';
import { optimizeSooner } from '../../platform/cli/warm-up';
import * as tasks from './tasks';

export async function optimizeFolder(folder: string, outDir: string, flags: readonly string[]): Promise<void> {
  checkOutputFolder(outDir);
  // An output folder may lie inside, and a second run must not take the first one's results.
  const { modules, unreadable, leftOut } = findModules(folder, seenFrom(folder, outDir));
  const outputs = planOutputs(folder, outDir, modules);
  // A folder apart is the build's to fill, as a file that -o names is.
  const isAmongSources = areNested(folder, outDir);
  await optimizeSooner();
  const jobs = new Jobs();
  try {
    const unknown = outputs.filter(({ isTaken, output }) => isAmongSources && isTaken && !isEarlierOutput(output));
    await refuseOtherShaders(jobs, unknown, flags);
    for (const { error } of unreadable) fail(error);
    await namingFile(outDir, () => mkdirSync(outDir, { recursive: true }));
    const successes = await inBatch(outputs, async ({ input, output }) => {
      const isDone = await optimizeOne(jobs, { input, output, flags });
      if (isDone && isAmongSources) noteOutput(output);
      return isDone;
    });
    const failed = successes.filter((isDone) => !isDone).length;
    sayLeftOut(leftOut);
    say(`optimized ${counted(outputs.length - failed, 'module')}${failed > 0 ? `; ${failed} failed` : ''}`);
  } finally {
    await jobs.close();
  }
}

/** What no earlier run is known to have written may go only if nothing is lost with it. */
async function refuseOtherShaders(
  jobs: Jobs,
  unknown: readonly FolderOutput[],
  flags: readonly string[],
): Promise<void> {
  const harmless = await inBatch(unknown, ({ input, output }) => jobs.run(tasks.isHarmless, { input, output, flags }));
  const others = unknown.filter((_, index) => !harmless[index]);
  if (others.length === 0) return;
  const rest = others.length > 1 ? ` and ${counted(others.length - 1, 'other shader')}` : '';
  throw new UsageError(
    `this would replace ${others[0].output}${rest}, which no earlier run wrote; ` +
      'move or delete what is there, or name an output folder apart from the input folder',
  );
}

async function optimizeOne(jobs: Jobs, task: FileTask): Promise<boolean> {
  try {
    const { report, warnings } = await jobs.run(tasks.optimizeFile, task);
    if (report) printReport(`; ${printable(task.input)}\n${report}`);
    warnAbout(task.input, warnings);
    return true;
  } catch (error) {
    if (error instanceof ThreadError) fail(aboutFile(task.input, error));
    else if (error instanceof InputError) fail(error);
    else fail(new Error(`${task.input}: ${(error as Error).message}`, { cause: error }));
    return false;
  }
}
