import { basename, dirname, join } from 'node:path';
import { InputError } from '../../../core/base/errors';
import type { ActivityEvent } from '../../platform/api/activities';
import { namingFile } from '../../platform/file-errors';
import { NotFoundError } from '../../store/history/history';
import { BUILT_IN, type Recording } from '../../store/history/session';
import type { Progress } from '../../toolchains/optimizer';
import { knownChoice } from '../../toolchains/optimizers/known';
import * as tasks from '../../toolchains/optimizers/tasks';
import type { Services } from '../services';
import type { Pair } from './models';
import type { SurveyRun } from './survey';
import { sha256 } from '../../platform/hash';
import { Builder } from '../../sources/builder';
import { flagsWith, splitLabel } from '../../sources/input';
import { variantsNamed } from '../../sources/resolve';

export type RowEvent = ActivityEvent<
  | ({ readonly type: 'progress'; readonly side: keyof Pair<unknown> } & Progress)
  | { readonly type: 'saved'; readonly sessions: Pair<number> }
>;

/** Records the two sessions of a survey's row, so that they can be compared. */
export class RowSessions {
  /** By survey and file. */
  private readonly recorded = new Map<string, Pair<number>>();

  constructor(private readonly services: Services) {}

  /** Nothing is recorded if the history still has them. Both are saved, or neither. */
  record({ id, createdAt, folder, setup, rows }: SurveyRun, file: string): Response {
    const { history, jobs, activities, settings } = this.services;
    const key = JSON.stringify([id, createdAt, file]);
    const module = rows.find((candidate) => candidate.file === file);
    if (!module) throw new NotFoundError(`the survey has no module ${file}`);
    return activities.start<RowEvent>(async ({ signal, onProgress: report }) => {
      const earlier = this.recorded.get(key);
      if (earlier && this.isInHistory(earlier)) return { type: 'saved', sessions: earlier };
      const { path: source, label } = splitLabel(join(folder, file));
      const options = { ...setup.sources, db: history.path };
      const [variant] = await variantsNamed({ path: source, label }, options);
      const { bytes } = await new Builder(dirname(source), { db: history.path, debugInfo: 'none' }).build(
        variant,
        signal,
      );
      if (sha256(bytes) !== module.hash) throw changedSince(source);
      const filePath = (variant.compile ?? variant.isArray) ? undefined : source;
      const record = async (side: keyof Pair<unknown>): Promise<Recording> => {
        const { path, flags, hash } = setup[side];
        // As with a session, no program is started only because the history names it.
        const optimizer = knownChoice(settings, path ?? BUILT_IN, setup.timeLimitSeconds);
        const onProgress = (progress: Progress): void => report({ side, ...progress });
        const input = { fileName: basename(file), filePath, bytes, flags: flagsWith(variant, flags) };
        const recording = await namingFile(file, () =>
          jobs.run(tasks.record, { request: input, optimizer }, { signal, onProgress }),
        );
        if (recording.optimizer.hash !== hash) throw changedSince(path ?? 'the built-in optimizer');
        return recording;
      };
      const against = await record('against');
      const optimizer = await record('optimizer');
      signal.throwIfAborted();
      const saved = { against: history.save(against), optimizer: history.save(optimizer) };
      this.recorded.set(key, saved);
      return { type: 'saved', sessions: saved };
    });
  }

  private isInHistory({ optimizer, against }: Pair<number>): boolean {
    try {
      for (const id of [optimizer, against]) this.services.history.session(id);
      return true;
    } catch (error) {
      if (error instanceof NotFoundError) return false;
      throw error;
    }
  }
}

function changedSince(path: string): InputError {
  return new InputError(`${path} has changed since the survey; run it again`);
}
