/* eslint-disable @typescript-eslint/explicit-function-return-type -- the client is typed by what is inferred here */
import { Hono } from 'hono';
import { sessionId } from '../../platform/api/validation';
import type { ViewServices } from '../../sessions/view-server';

export function sceneRoutes({ history }: ViewServices) {
  return new Hono().get('/:id/revision', sessionId, (c) =>
    c.json({ revision: history.scenes.revision(c.req.valid('param').id) }),
  );
}
