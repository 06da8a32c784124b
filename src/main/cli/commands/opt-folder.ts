import { mkdirSync, readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { InputError } from '../../../core/errors';
import { aboutFile, namingFile } from '../../file-errors';
import { Jobs } from '../../jobs/jobs';
import type { FileTask } from '../../optimizers/tasks';
import { counted, fail, printable, printReport, say, warnAbout } from '../terminal';

const MODULE_NAME = /\.(spv|spvasm)$/i;

interface FoundModule {
  /** Relative to the folder. */
  readonly path: string;
  readonly size: number;
}

export async function optimizeFolder(folder: string, outDir: string, flags: readonly string[]): Promise<void> {
  // Largest first, so that no core is left alone with a large module at the end.
  const modules = findModules(folder, outDir).sort((a, b) => b.size - a.size);
  if (modules.length === 0) throw new InputError(`${folder}: there is no .spv or .spvasm file below it`);
  await namingFile(outDir, () => mkdirSync(outDir, { recursive: true }));
  const jobs = new Jobs();
  const successes = await Promise.all(
    modules.map(({ path }) => optimizeOne(jobs, { input: join(folder, path), output: join(outDir, path), flags })),
  );
  await jobs.close();
  const failed = successes.filter((isDone) => !isDone).length;
  say(`optimized ${counted(modules.length - failed, 'module')}${failed > 0 ? `; ${failed} failed` : ''}`);
}

async function optimizeOne(jobs: Jobs, task: FileTask): Promise<boolean> {
  try {
    const { report, warnings } = await jobs.run('optimizers', 'optimizeFile', task);
    if (report) printReport(`; ${printable(task.input)}\n${report}`);
    warnAbout(task.input, warnings);
    return true;
  } catch (error) {
    fail(
      error instanceof InputError ? error : new Error(`${task.input}: ${(error as Error).message}`, { cause: error }),
    );
    return false;
  }
}

/** Leaves out an output folder that lies inside, so that a second run does not take the first one's results. */
function findModules(folder: string, outDir: string): FoundModule[] {
  const modules: FoundModule[] = [];
  const subfolders = [''];
  const visit = (path: string, action: (fullPath: string) => void): void => {
    try {
      action(join(folder, path));
    } catch (error) {
      fail(aboutFile(join(folder, path), error));
    }
  };
  const addModule = (path: string): void =>
    visit(path, (fullPath) => {
      const stats = statSync(fullPath);
      if (stats.isFile()) modules.push({ path, size: stats.size });
    });
  for (const subfolder of subfolders) {
    visit(subfolder, (fullPath) => {
      for (const entry of readdirSync(fullPath, { withFileTypes: true })) {
        const path = join(subfolder, entry.name);
        if (entry.isDirectory() && resolve(folder, path) !== resolve(outDir)) subfolders.push(path);
        else if (MODULE_NAME.test(entry.name)) addModule(path);
      }
    });
  }
  return modules;
}
