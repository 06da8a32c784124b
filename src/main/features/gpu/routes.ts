/* eslint-disable @typescript-eslint/explicit-function-return-type -- the client is typed by what is inferred here */
import { Hono } from 'hono';
import { listTargets, WHAT_TO_INSTALL } from '../../toolchains/drivers';

export function gpuRoutes() {
  return new Hono().get('/targets', async (c) => {
    const targets = await listTargets();
    return c.json({ targets, advice: targets.length === 0 ? WHAT_TO_INSTALL : undefined });
  });
}
