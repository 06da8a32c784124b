/* eslint-disable @typescript-eslint/explicit-function-return-type -- the client is typed by what is inferred here */
import { Hono } from 'hono';
import { LRUCache } from 'lru-cache';
import type { ActivityEvent } from '../../platform/api/activities';
import { sessionId } from '../../platform/api/validation';
import { NotFoundError } from '../../store/history/history';
import { knownOptimizers } from '../../toolchains/optimizers/known';
import type { Services } from '../services';
import type { Bisection, BisectProgress } from './models';
import * as tasks from './tasks';

export type BisectionEvent = ActivityEvent<
  ({ readonly type: 'progress' } & BisectProgress) | { readonly type: 'bisected'; readonly bisection: Bisection }
>;

const MAX_KEPT = 32;

/** By session. The latest results are kept for as long as the host runs. */
export function bisectionRoutes({ history, jobs, activities, settings }: Services) {
  const kept = new LRUCache<number, Bisection>({ max: MAX_KEPT });
  return new Hono()
    .get('/:id', sessionId, (c) => {
      const { id } = history.session(c.req.valid('param').id);
      return c.json(kept.get(id) ?? null);
    })
    .post('/:id', sessionId, (c) => {
      const { id } = c.req.valid('param');
      const task = {
        recording: history.recording(id),
        optimizers: knownOptimizers(settings.read()).map(({ path }) => path),
      };
      return activities.start<BisectionEvent>(async (options) => {
        const bisection = await jobs.run(tasks.bisectRecording, task, options);
        kept.set(id, bisection);
        return { type: 'bisected', bisection };
      });
    })
    .get('/:id/reproducer', sessionId, async (c) => {
      const { id } = c.req.valid('param');
      const bisection = kept.get(id);
      if (bisection?.verdict !== 'broken') throw new NotFoundError(`no pass of session ${id} is blamed; search again`);
      const zip = await jobs.run(tasks.zipReproducer, { recording: history.recording(id), bisection });
      return c.body(new Uint8Array(zip), 200, { 'Content-Type': 'application/zip' });
    });
}
