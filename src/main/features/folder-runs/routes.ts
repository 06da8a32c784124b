/* eslint-disable @typescript-eslint/explicit-function-return-type -- the client is typed by what is inferred here */
import { Hono } from 'hono';
import { z } from 'zod';
import { json, query, sessionId as runId } from '../../platform/api/validation';
import type { Services } from '../services';

const selection = query({ search: z.string().optional(), isDeleted: z.stringbool().optional() });
const runIds = json(z.object({ ids: z.array(z.int()) }));

/** What surveys and folder analyses have in common. Each kind's own routes start a run, and give its results. */
export function folderRunRoutes({ history, folders }: Services) {
  return new Hono()
    .get('/', selection, (c) => c.json(history.folderRuns.list(c.req.valid('query'))))
    .post('/delete', runIds, async (c) => {
      const { ids } = c.req.valid('json');
      await Promise.all(ids.map((id) => folders.cancel(id)));
      history.folderRuns.delete(ids);
      return c.json({});
    })
    .post('/restore', runIds, (c) => {
      history.folderRuns.restore(c.req.valid('json').ids);
      return c.json({});
    })
    .post('/purge', runIds, (c) => {
      history.folderRuns.purge(c.req.valid('json').ids);
      return c.json({});
    })
    .get('/:id', runId, (c) => c.json(folders.progress(c.req.valid('param').id)))
    .post('/:id/cancel', runId, async (c) => {
      await folders.cancel(c.req.valid('param').id);
      return c.json({});
    });
}
