/* eslint-disable @typescript-eslint/explicit-function-return-type -- the client is typed by what is inferred here */
import { Hono } from 'hono';
import type { ProvedVerdict } from '../../../core/tools/prove/verify';
import type { ActivityEvent } from '../../platform/api/activities';
import { moment } from '../../sessions/route-params';
import type { ViewServices } from '../../sessions/view-server';
import * as tasks from './tasks';

interface Judged {
  readonly type: 'judged';
  readonly verdict: ProvedVerdict;
}

export type ProofEvent = ActivityEvent<Judged>;

/** `verify --prove` on the modules before and after a pass or a step. */
export function proofRoutes({ activities, jobs, sessions }: ViewServices) {
  return new Hono().post('/:id/:pass', moment, (c) => {
    const { before, after } = sessions.at(c.req.valid('param'));
    const words = { before: before.snapshot().words, after: after.snapshot().words };
    return activities.start<Judged>(async ({ signal }) => ({
      type: 'judged',
      verdict: await jobs.run(tasks.proveChange, words, { signal }),
    }));
  });
}
