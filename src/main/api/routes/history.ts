/* eslint-disable @typescript-eslint/explicit-function-return-type -- the client is typed by what is inferred here */
import { zValidator } from '@hono/zod-validator';
import { Hono } from 'hono';
import { z } from 'zod';
import { SORT_KEYS } from '../../history/catalogue';
import type { Services } from '../services';
import { natural, query, refuseInvalid } from './validation';

const DEFAULT_PAGE_ROWS = 100;
const MAX_PAGE_ROWS = 1000;
const MAX_CHARTED_RUNS = 200;

const paging = {
  search: z.string().optional(),
  offset: natural.optional(),
  limit: natural.pipe(z.number().max(MAX_PAGE_ROWS)).default(DEFAULT_PAGE_ROWS),
};
const sessionQuery = query({
  ...paging,
  shader: natural.optional(),
  sort: z.enum(SORT_KEYS).optional(),
  order: z.enum(['ascending', 'descending']).optional(),
});
const sessionIds = zValidator('json', z.object({ ids: z.array(z.int()) }), refuseInvalid);

/** The sessions as a collection. Lists come as `{ total, rows }`, a page at a time. */
export function historyRoutes({ history }: Services) {
  return new Hono()
    .get('/', sessionQuery, (c) => c.json(history.page(c.req.valid('query'))))
    .get('/shaders', query(paging), (c) => c.json(history.shaders(c.req.valid('query'))))
    .get('/runs', query({ shader: natural }), (c) =>
      c.json(history.distinctRuns(c.req.valid('query').shader, MAX_CHARTED_RUNS)),
    )
    .get('/tags', (c) => c.json(history.tags()))
    .post('/delete', sessionIds, (c) => {
      history.delete(c.req.valid('json').ids);
      return c.json({});
    })
    .post('/restore', sessionIds, (c) => {
      history.restore(c.req.valid('json').ids);
      return c.json({});
    });
}
