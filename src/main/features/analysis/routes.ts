/* eslint-disable @typescript-eslint/explicit-function-return-type -- the client is typed by what is inferred here */
import { Hono } from 'hono';
import { natural, query } from '../../platform/api/validation';
import type { ViewServices } from '../../sessions/view-server';
import type { Moment } from '../../sessions/open-sessions';
import { moment } from '../../sessions/route-params';
import * as tasks from './tasks';

export function analysisRoutes({ history, jobs }: ViewServices) {
  const taskAt = ({ id, pass, step }: Moment, entryIndex: number) => ({
    snapshot: history.snapshot(id, pass, step),
    entryIndex,
  });
  return new Hono()
    .get('/:id/passes/:pass', moment, query({ entry: natural }), async (c) =>
      c.json(await jobs.run(tasks.analysisView, taskAt(c.req.valid('param'), c.req.valid('query').entry))),
    )
    .get('/:id/passes/:pass/divergence', moment, query({ entry: natural, uid: natural }), async (c) => {
      const { entry, uid } = c.req.valid('query');
      return c.json(await jobs.run(tasks.divergence, { ...taskAt(c.req.valid('param'), entry), uid }));
    });
}
