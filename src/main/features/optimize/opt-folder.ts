import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../../core/base/errors';
import { aboutFile, namingFile } from '../../platform/file-errors';
import { findModules } from '../../platform/find-modules';
import { inBatch, Jobs } from '../../platform/jobs/jobs';
import { ThreadError } from '../../platform/jobs/pool';
import type { FileTask } from './optimize-file';
import { counted, fail, printable, printReport, say, warnAbout } from '../../platform/terminal';
import { optimizeSooner } from '../../platform/cli/warm-up';
import * as tasks from './tasks';

export async function optimizeFolder(folder: string, outDir: string, flags: readonly string[]): Promise<void> {
  // An output folder may lie inside, and a second run must not take the first one's results.
  const { modules, unreadable } = findModules(folder, outDir);
  for (const { error } of unreadable) fail(error);
  await namingFile(outDir, () => mkdirSync(outDir, { recursive: true }));
  await optimizeSooner();
  const jobs = new Jobs();
  const successes = await inBatch(modules, ({ path }) =>
    optimizeOne(jobs, { input: join(folder, path), output: join(outDir, path), flags }),
  );
  await jobs.close();
  const failed = successes.filter((isDone) => !isDone).length;
  say(`optimized ${counted(modules.length - failed, 'module')}${failed > 0 ? `; ${failed} failed` : ''}`);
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
