/* eslint-disable @typescript-eslint/explicit-function-return-type -- the client is typed by what is inferred here */
import { zValidator } from '@hono/zod-validator';
import { Hono } from 'hono';
import { z } from 'zod';
import type { History } from '../../store/history/history';
import { labelsSchema } from '../../store/history/labels-schema';
import { natural, refuseInvalid } from '../../platform/api/validation';

const session = zValidator('param', z.object({ id: natural }), refuseInvalid);

export function sessionRoutes(history: History) {
  return new Hono()
    .get('/', (c) => c.json(history.sessions()))
    .get('/:id', session, (c) => c.json(history.session(c.req.valid('param').id)))
    .patch('/:id', session, zValidator('json', labelsSchema.partial(), refuseInvalid), (c) =>
      c.json(history.relabel(c.req.valid('param').id, c.req.valid('json'))),
    )
    .delete('/:id', session, (c) => {
      history.delete([c.req.valid('param').id]);
      return c.json({});
    });
}
