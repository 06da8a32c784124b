import { join } from 'node:path';
import type { FileReport } from '../../../core/tools/report/model/types';
import { findModules } from '../../platform/find-modules';
import { inBatch, type BatchProgress, type JobOptions, type Jobs } from '../../platform/jobs/jobs';
import type { FileOptions } from './analyze-file';
import * as tasks from './tasks';

/** Analyses every module below a folder on all cores. Rows are named relative to it, and sorted by name. */
export async function analyzeFolder(
  jobs: Jobs,
  folder: string,
  { signal, onProgress, ...options }: FileOptions & JobOptions<BatchProgress> = {},
): Promise<FileReport[]> {
  const { modules, unreadable } = findModules(folder);
  const analyzeOne = ({ path: file }: { path: string }, signal: AbortSignal): Promise<FileReport> =>
    jobs.run(tasks.analyzeFileAsJson, { path: join(folder, file), file, options }, { signal }).then(
      (json) => JSON.parse(json) as FileReport,
      (error: unknown) => ({ file, error: `the analysis failed: ${(error as Error).message}`, entryPoints: [] }),
    );
  const rows = await inBatch(modules, analyzeOne, { signal, onProgress });
  for (const { path, error } of unreadable) rows.push({ file: path, error: error.message, entryPoints: [] });
  return rows.sort((a, b) => (a.file < b.file ? -1 : 1));
}
