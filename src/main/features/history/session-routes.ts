/* eslint-disable @typescript-eslint/explicit-function-return-type -- the client is typed by what is inferred here */
import { Hono } from 'hono';
import { z } from 'zod';
import { json, sessionId } from '../../platform/api/validation';
import { NotFoundError, type History } from '../../store/history/history';
import { labelsSchema } from '../../store/history/labels-schema';
import type { SessionSummary } from '../../store/history/session';

/** The page keeps what was typed, and tries again. */
const LABEL_BUSY_MILLISECONDS = 300;

/** The text may have been typed long ago, so `createdAt` makes sure that the id still means the same session. */
const relabelling = labelsSchema.partial().extend({ createdAt: z.string().optional() });

export function sessionRoutes(history: History) {
  return new Hono()
    .get('/', (c) => c.json(history.sessions()))
    .get('/:id', sessionId, (c) => c.json(history.session(c.req.valid('param').id)))
    .patch('/:id', sessionId, json(relabelling), (c) => {
      const [{ id }, { createdAt, ...labels }] = [c.req.valid('param'), c.req.valid('json')];
      const relabel = (): SessionSummary => {
        if (createdAt && createdAt !== history.find(id)?.createdAt) throw new NotFoundError(`session ${id} is gone`);
        return history.relabel(id, labels);
      };
      return c.json(history.connection.waitingAtMost(LABEL_BUSY_MILLISECONDS, relabel));
    })
    .delete('/:id', sessionId, (c) => {
      history.delete([c.req.valid('param').id]);
      return c.json({});
    });
}
