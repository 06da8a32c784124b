/* eslint-disable @typescript-eslint/explicit-function-return-type -- the client is typed by what is inferred here */
import { Hono } from 'hono';
import { z } from 'zod';
import type { Specialization } from '../../../core/tools/specialize/choices';
import { natural, query } from '../../platform/api/validation';
import type { ViewServices } from '../../sessions/view-server';
import type { Moment } from '../../sessions/open-sessions';
import { moment, specialization } from '../../sessions/route-params';
import * as tasks from './tasks';

const spec = z
  .string()
  .transform((text): unknown => JSON.parse(text))
  .pipe(specialization)
  .optional();

export function analysisRoutes({ history, jobs }: ViewServices) {
  const taskAt = ({ id, pass, step }: Moment, entryIndex: number, spec: Specialization | undefined) => ({
    snapshot: history.snapshot(id, pass, step),
    entryIndex,
    spec,
  });
  return new Hono()
    .get('/:id/passes/:pass', moment, query({ entry: natural, spec }), async (c) =>
      c.json(
        await jobs.run(
          tasks.analysisView,
          taskAt(c.req.valid('param'), c.req.valid('query').entry, c.req.valid('query').spec),
        ),
      ),
    )
    .get('/:id/passes/:pass/divergence', moment, query({ entry: natural, uid: natural, spec }), async (c) => {
      const { entry, uid, spec } = c.req.valid('query');
      return c.json(await jobs.run(tasks.divergence, { ...taskAt(c.req.valid('param'), entry, spec), uid }));
    });
}
