import { randomUUID } from 'node:crypto';
import { basename, join } from 'node:path';
import { LRUCache } from 'lru-cache';
import { InputError } from '../../../core/base/errors';
import type { ActivityEvent } from '../../platform/api/activities';
import { namingFile } from '../../platform/file-errors';
import { readRegularFile } from '../../platform/files';
import type { BatchProgress } from '../../platform/jobs/jobs';
import { NotFoundError } from '../../store/history/history';
import type { Recording } from '../../store/history/session';
import type { Progress } from '../../toolchains/optimizer';
import * as tasks from '../../toolchains/optimizers/tasks';
import type { Services } from '../services';
import type { Pair, Survey, SurveyRequest } from './models';
import { runSurvey } from './survey';
import { sha256 } from '../../platform/hash';

/** One for each tab that may be open. */
const MAX_KEPT = 8;

export type SurveyEvent = ActivityEvent<
  ({ readonly type: 'progress' } & BatchProgress) | { readonly type: 'surveyed'; readonly surveyId: string }
>;

export type RowEvent = ActivityEvent<
  | ({ readonly type: 'progress'; readonly side: keyof Pair<unknown> } & Progress)
  | { readonly type: 'saved'; readonly sessions: Pair<number> }
>;

interface KeptSurvey {
  readonly request: SurveyRequest;
  readonly survey: Survey;
  /** By file, the sessions that were recorded for its row. */
  readonly sessions: Map<string, Pair<number>>;
}

/** Runs surveys for the page, and keeps the last few for as long as the host runs. */
export class Surveys {
  private readonly kept = new LRUCache<string, KeptSurvey>({ max: MAX_KEPT });

  constructor(private readonly services: Services) {}

  start(request: SurveyRequest): Response {
    return this.services.activities.start<SurveyEvent>(async (options) => {
      const survey = await runSurvey(this.services.jobs, request, options);
      const surveyId = randomUUID();
      this.kept.set(surveyId, { request, survey, sessions: new Map() });
      return { type: 'surveyed', surveyId };
    });
  }

  find(id: string): Survey | undefined {
    return this.kept.get(id)?.survey;
  }

  get(id: string): KeptSurvey {
    const kept = this.kept.get(id);
    if (!kept) throw new NotFoundError('this survey is no longer kept; run it again');
    return kept;
  }

  /** Records a row's two sessions, unless the history still has them. Both are saved, or neither. */
  recordRow(id: string, file: string): Response {
    const { history, jobs, activities } = this.services;
    const { request, survey, sessions } = this.get(id);
    const module = survey.modules.find((candidate) => candidate.file === file);
    if (!module) throw new NotFoundError(`the survey has no module ${file}`);
    return activities.start<RowEvent>(async ({ signal, onProgress: report }) => {
      const earlier = sessions.get(file);
      if (earlier && this.isInHistory(earlier)) return { type: 'saved', sessions: earlier };
      const filePath = join(survey.folder, file);
      const bytes = await readRegularFile(filePath);
      if (sha256(bytes) !== module.hash) throw changedSince(filePath);
      const record = async (side: keyof Pair<unknown>): Promise<Recording> => {
        const { choice: optimizer, flags } = request[side];
        const onProgress = (progress: Progress): void => report({ side, ...progress });
        const input = { fileName: basename(file), filePath, bytes, flags };
        const recording = await namingFile(file, () =>
          jobs.run(tasks.record, { request: input, optimizer }, { signal, onProgress }),
        );
        if (optimizer && recording.optimizer.hash !== survey[side].hash) throw changedSince(optimizer.path);
        return recording;
      };
      const against = await record('against');
      const optimizer = await record('optimizer');
      signal.throwIfAborted();
      const saved = { against: history.save(against), optimizer: history.save(optimizer) };
      sessions.set(file, saved);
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
