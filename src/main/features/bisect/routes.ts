/* eslint-disable @typescript-eslint/explicit-function-return-type -- the client is typed by what is inferred here */
import { Hono } from 'hono';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { GPU_METRICS } from '../../../core/tools/gpu/metrics';
import type { ActivityEvent } from '../../platform/api/activities';
import { query, sessionId } from '../../platform/api/validation';
import { NotFoundError } from '../../store/history/history';
import { knownOptimizers } from '../../toolchains/optimizers/known';
import type { Services } from '../services';
import type { Bisection, BisectProgress } from '../../bisection/models';
import * as tasks from './tasks';

export type BisectionEvent = ActivityEvent<
  ({ readonly type: 'progress' } & BisectProgress) | { readonly type: 'bisected'; readonly bisection: Bisection }
>;

const MAX_KEPT = 32;

/** With a target, the search is for a worse figure. */
const subject = query({
  gpu: z.string().optional(),
  by: z.literal('picture').optional(),
  metric: z.enum(GPU_METRICS.map(({ name }) => name)).default('vgprs'),
});

/** By session and subject. The latest results are kept for as long as the host runs. */
export function bisectionRoutes({ history, jobs, activities, settings }: Services) {
  const kept = new LRUCache<string, Bisection>({ max: MAX_KEPT });
  const keyOf = (
    id: number,
    { gpu, metric, by }: { gpu?: string; metric: string; by?: string },
    revision = history.scenes.revision(id),
  ): string => JSON.stringify([id, gpu, metric, by, gpu === undefined && revision]);
  return new Hono()
    .get('/:id', sessionId, subject, (c) => {
      const { id } = history.session(c.req.valid('param').id);
      return c.json(kept.get(keyOf(id, c.req.valid('query'))) ?? null);
    })
    .post('/:id', sessionId, subject, (c) => {
      const { id } = c.req.valid('param');
      const { gpu, metric, by } = c.req.valid('query');
      const [recording, revision] = [history.recording(id), history.scenes.revision(id)];
      const optimizers = knownOptimizers(settings.read()).map(({ path }) => path);
      return activities.start<BisectionEvent>(async (options) => {
        const bisection = await (gpu === undefined
          ? jobs.run(tasks.bisectRecording, { recording, optimizers, byPicture: by === 'picture' }, options)
          : jobs.run(tasks.bisectFigure, { recording, gpu, metric }, options));
        // A part of a GPU's name will do, and the page asks for the reproducer by the whole name.
        for (const name of [gpu, bisection.gpu?.target])
          kept.set(keyOf(id, { gpu: name, metric, by }, revision), bisection);
        return { type: 'bisected', bisection };
      });
    })
    .get('/:id/reproducer', sessionId, subject, async (c) => {
      const { id } = c.req.valid('param');
      const bisection = kept.get(keyOf(id, c.req.valid('query')));
      if (bisection?.verdict !== 'broken') throw new NotFoundError(`no pass of session ${id} is blamed; search again`);
      const zip = await jobs.run(tasks.zipReproducer, { recording: history.recording(id), bisection });
      return c.body(new Uint8Array(zip), 200, { 'Content-Type': 'application/zip' });
    });
}
