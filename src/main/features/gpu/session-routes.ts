/* eslint-disable @typescript-eslint/explicit-function-return-type -- the client is typed by what is inferred here */
import { Hono } from 'hono';
import { z } from 'zod';
import { json, naturals, query } from '../../platform/api/validation';
import { specialization, viewpoint } from '../../sessions/route-params';
import type { Services } from '../services';
import type { OwnPlotEvent, OwnViewEvent } from './models';
import { storedTargets } from './session-source';
import { plotOnGpu, viewOnGpu } from './tasks';

const gpu = z.object({ name: z.string().min(1), driver: z.string().optional() });
const place = z.object({ session: z.int().nonnegative(), pass: z.int().nonnegative() });

/** A thread of their own replays the modules, so neither this one nor that of the sessions is held up. */
export function gpuSessionRoutes({ history, jobs, activities }: Services) {
  const historyPath = history.path;
  return new Hono()
    .get('/stored', query({ ids: naturals }), (c) => c.json(storedTargets(history, c.req.valid('query').ids)))
    .post('/plot', json(z.object({ gpu, modules: z.array(place) })), (c) =>
      activities.start<OwnPlotEvent>(async (options) => {
        await jobs.run(plotOnGpu, { historyPath, ...c.req.valid('json') }, options);
        return { type: 'plotted' };
      }),
    )
    .post(
      '/:id/passes/:pass',
      viewpoint,
      json(z.object({ gpu, code: z.boolean(), spec: specialization.optional() })),
      (c) =>
        activities.start<OwnViewEvent>(async ({ signal }) => {
          const order = { historyPath, viewpoint: c.req.valid('param'), ...c.req.valid('json') };
          return { type: 'measured', view: await jobs.run(viewOnGpu, order, { signal }) };
        }),
    );
}
