/* eslint-disable @typescript-eslint/explicit-function-return-type -- the client is typed by what is inferred here */
import { zValidator } from '@hono/zod-validator';
import { Hono } from 'hono';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import type { ActivityEvent } from '../../platform/api/activities';
import { natural, query, refuseInvalid } from '../../platform/api/validation';
import type { ViewServices } from '../../sessions/view-server';
import type { Pairs } from '../../sessions/pairs';
import { moment, viewpoint } from '../../sessions/route-params';
import type { Measurement } from './measurement';
import { tapeOf } from './playback';
import type { CompareProgress, SessionComparison } from './sessions';
import * as tasks from './tasks';

type OwnEvent =
  | ({ readonly type: 'progress' } & CompareProgress)
  | { readonly type: 'compared'; readonly comparison: SessionComparison };

export type CompareEvent = ActivityEvent<OwnEvent>;

const sessions = zValidator('param', z.object({ a: natural, b: natural }), refuseInvalid);

/** Goes before the routes of the views, so that they find a pair matched. */
export function matchingFirst(pairs: Pairs): Hono {
  const routes = new Hono();
  routes.all('/:id{\\d+-\\d+}/passes/:pass/*', viewpoint, async (c, next) => {
    await pairs.prepare(c.req.valid('param'));
    await next();
  });
  return routes;
}

/** What a comparison of two sessions shows besides the code and the CFG, which the routes of a session serve. */
export function compareRoutes({ history, jobs, activities, pairs }: ViewServices) {
  const compared = new LRUCache<string, SessionComparison>({ max: 20 });
  const measured = new LRUCache<string, Measurement>({ max: 2000 });
  return new Hono()
    .get('/measurements/:id/:pass', moment, async (c) => {
      const { id, pass, step } = c.req.valid('param');
      history.require(id);
      const key = [id, pass, step].join();
      const measurement = measured.get(key) ?? (await jobs.run(tasks.measure, history.snapshot(id, pass, step).words));
      measured.set(key, measurement);
      return c.json(measurement);
    })
    .post('/:a/:b', sessions, (c) => {
      const ids = c.req.valid('param');
      const key = `${ids.a}-${ids.b}`;
      // A session's modules never change, but its name can.
      const [a, b] = [history.session(ids.a), history.session(ids.b)];
      return activities.start<OwnEvent>(async (options) => {
        const tapes = () => ({ a: tapeOf(history, a.id), b: tapeOf(history, b.id) });
        const comparison = compared.get(key) ?? (await jobs.run(tasks.compareTapes, tapes(), options));
        compared.set(key, comparison);
        return { type: 'compared', comparison: { ...comparison, a, b } };
      });
    })
    .get('/:id/passes/:pass/functions', viewpoint, async (c) =>
      c.json(await jobs.run(tasks.functionRows, pairs.snapshotsAt(c.req.valid('param')))),
    )
    .get('/:id/passes/:pass/patch', viewpoint, async (c) =>
      c.json({ text: await jobs.run(tasks.patchText, pairs.snapshotsAt(c.req.valid('param'))) }),
    )
    .get('/:id/passes/:pass/session-uids', viewpoint, query({ uid: natural }), (c) =>
      c.json(pairs.at(c.req.valid('param')).sessionUids(c.req.valid('query').uid)),
    );
}
