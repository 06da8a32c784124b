import { join, resolve } from 'node:path';
import { readRegularFile } from '../../platform/files';
import { findModules } from '../../platform/find-modules';
import { inBatch, type BatchProgress, type JobOptions, type Jobs } from '../../platform/jobs/jobs';
import type { Output } from './measure';
import type { Side, Survey, SurveyedModule, SurveyRequest } from './models';
import * as tasks from './tasks';
import { sha256 } from '../../platform/hash';

/** Runs two optimizers on every module below a folder. A module that fails gets its row, and does not stop the rest. */
export async function runSurvey(
  jobs: Jobs,
  request: SurveyRequest,
  { signal, onProgress }: JobOptions<BatchProgress>,
): Promise<Survey> {
  const optimizer = await jobs.run(tasks.identifySide, request.optimizer, { signal });
  const against = await jobs.run(tasks.identifySide, request.against, { signal });
  const { modules: found, unreadable } = findModules(request.folder);
  const modules = await inBatch(
    found,
    ({ path }, signal) =>
      surveyModule(jobs, request, path, signal).catch((error: unknown) => failedModule(path, error)),
    { signal, onProgress },
  );
  for (const { path, error } of unreadable) modules.push(failedModule(path, error));
  modules.sort((a, b) => (a.file < b.file ? -1 : 1));
  return { folder: resolve(request.folder), optimizer, against, modules };
}

async function surveyModule(
  jobs: Jobs,
  request: SurveyRequest,
  file: string,
  signal: AbortSignal,
): Promise<SurveyedModule> {
  const bytes = await readRegularFile(join(request.folder, file));
  const outputOf = async ({ choice, flags }: Side): Promise<Output> => ({
    flags,
    binary: await jobs
      .run(tasks.runSide, { choice, flags, bytes }, { signal })
      .catch((error: unknown) => (error as Error).message),
  });
  const outputs = { optimizer: await outputOf(request.optimizer), against: await outputOf(request.against) };
  return {
    file,
    hash: sha256(bytes),
    ...(await jobs.run(tasks.measureOutputs, { input: bytes, ...outputs }, { signal })),
  };
}

function failedModule(file: string, error: unknown): SurveyedModule {
  const result = { metrics: {}, failure: (error as Error).message };
  return { file, identical: false, optimizer: result, against: result };
}
