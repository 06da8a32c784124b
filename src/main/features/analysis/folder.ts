import { join } from 'node:path';
import type { FileReport } from '../../../core/tools/report/model/types';
import { findModules } from '../../platform/find-modules';
import type { Jobs } from '../../platform/jobs/jobs';
import type { FileOptions } from './analyze-file';
import * as tasks from './tasks';

export interface FolderProgress {
  readonly done: number;
  readonly total: number;
}

export interface FolderOptions extends FileOptions {
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: FolderProgress) => void;
}

/** Analyses every module below a folder on all cores. Rows are named relative to it, and sorted by name. */
export async function analyzeFolder(
  jobs: Jobs,
  folder: string,
  { signal, onProgress, ...options }: FolderOptions = {},
): Promise<FileReport[]> {
  const { modules, unreadable } = findModules(folder);
  let done = 0;
  onProgress?.({ done, total: modules.length });
  const analyzeOne = async (file: string): Promise<FileReport> => {
    try {
      // A signal of its own for each job, since one signal warns about more than ten listeners.
      const own = signal && AbortSignal.any([signal]);
      const task = { path: join(folder, file), file, options };
      return JSON.parse(await jobs.run(tasks.analyzeFileAsJson, task, { signal: own })) as FileReport;
    } catch (error) {
      signal?.throwIfAborted();
      return { file, error: `the analysis failed: ${(error as Error).message}`, entryPoints: [] };
    } finally {
      if (!signal?.aborted) onProgress?.({ done: ++done, total: modules.length });
    }
  };
  const rows = await Promise.all(modules.map(({ path }) => analyzeOne(path)));
  for (const { path, error } of unreadable) rows.push({ file: path, error: error.message, entryPoints: [] });
  return rows.sort((a, b) => (a.file < b.file ? -1 : 1));
}
