/* eslint-disable @typescript-eslint/explicit-function-return-type -- the client is typed by what is inferred here */
import { Hono } from 'hono';
import { z } from 'zod';
import { form, json, natural, naturals, query } from '../../platform/api/validation';
import { namingFile } from '../../platform/file-errors';
import { readRegularFile } from '../../platform/files';
import { SORT_KEYS } from '../../store/history/catalogue';
import { MAX_BUNDLE_BYTES } from '../../store/history/scenes';
import type { Services } from '../services';
import * as tasks from './tasks';

const DEFAULT_PAGE_ROWS = 100;
const MAX_PAGE_ROWS = 1000;
const MAX_CHARTED_RUNS = 200;

const selection = {
  search: z.string().optional(),
  shader: natural.optional(),
  deleted: z.stringbool().optional(),
  sort: z.enum(SORT_KEYS).optional(),
  order: z.enum(['ascending', 'descending']).optional(),
};
const page = query({
  ...selection,
  ids: naturals.optional(),
  offset: natural.optional(),
  limit: natural.pipe(z.number().max(MAX_PAGE_ROWS)).default(DEFAULT_PAGE_ROWS),
});
const sessionFile = form(z.union([z.object({ file: z.instanceof(File) }), z.object({ path: z.string().min(1) })]));
const sessionIds = json(z.object({ ids: z.array(z.int()) }));

/** The sessions as a collection. A list of any length takes its order from `/ids`, and its rows a page at a time. */
export function historyRoutes({ history, jobs }: Services) {
  return new Hono()
    .get('/', page, (c) => c.json(history.page(c.req.valid('query'))))
    .get('/ids', query(selection), (c) => c.json(history.ids(c.req.valid('query'))))
    .get('/shaders', query({ search: z.string().default('') }), (c) =>
      c.json(history.shaders(c.req.valid('query').search)),
    )
    .get('/runs', query({ shader: natural }), (c) =>
      c.json(history.distinctRuns(c.req.valid('query').shader, MAX_CHARTED_RUNS)),
    )
    .get('/tags', (c) => c.json(history.tags()))
    .get('/export', query({ id: natural }), async (c) => {
      const file = await jobs.run(tasks.writeSessionFile, history.recording(c.req.valid('query').id));
      return c.body(new Uint8Array(file), 200, { 'Content-Type': 'application/octet-stream' });
    })
    .post('/import', sessionFile, async (c) => {
      const given = c.req.valid('form');
      const [name, bytes] =
        'path' in given
          ? [given.path, await readRegularFile(given.path, MAX_BUNDLE_BYTES)]
          : [given.file.name, new Uint8Array(await given.file.arrayBuffer())];
      const recording = await namingFile(name, () => jobs.run(tasks.importSession, bytes));
      return c.json({ id: history.save(recording) });
    })
    .post('/delete', sessionIds, (c) => {
      history.delete(c.req.valid('json').ids);
      return c.json({});
    })
    .post('/restore', sessionIds, (c) => {
      history.restore(c.req.valid('json').ids);
      return c.json({});
    })
    .post('/purge', sessionIds, (c) => {
      history.purge(c.req.valid('json').ids);
      return c.json({});
    });
}
