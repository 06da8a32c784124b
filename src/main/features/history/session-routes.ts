/* eslint-disable @typescript-eslint/explicit-function-return-type -- the client is typed by what is inferred here */
import { Hono } from 'hono';
import { json, sessionId } from '../../platform/api/validation';
import type { History } from '../../store/history/history';
import { labelsSchema } from '../../store/history/labels-schema';

export function sessionRoutes(history: History) {
  return new Hono()
    .get('/', (c) => c.json(history.sessions()))
    .get('/:id', sessionId, (c) => c.json(history.session(c.req.valid('param').id)))
    .patch('/:id', sessionId, json(labelsSchema.partial()), (c) =>
      c.json(history.relabel(c.req.valid('param').id, c.req.valid('json'))),
    )
    .delete('/:id', sessionId, (c) => {
      history.delete([c.req.valid('param').id]);
      return c.json({});
    });
}
