/* eslint-disable @typescript-eslint/explicit-function-return-type -- the client is typed by what is inferred here */
import { Hono } from 'hono';
import { z } from 'zod';
import { UsageError } from '../../../core/base/errors';
import { BYTES_PER_PIXEL, copyFrame, frameIn, rowsOf } from '../../../core/tools/picture/frame';
import { PICTURE_FORMATS } from '../../images/encode';
import { json, natural, query, sessionId } from '../../platform/api/validation';
import { viewpoint } from '../../sessions/route-params';
import type { ViewServices } from '../../sessions/view-server';
import { Changes } from './changes';
import { Drawings } from './drawings';
import type { ChangesEvent, DrawEvent } from './models';
import { Sources } from './sources';
import * as tasks from './tasks';

const BINARY = { 'Content-Type': 'application/octet-stream' };

const count = z.int().nonnegative();
const wish = z.object({
  kind: z.enum(['output', 'value', 'steps']),
  location: count.optional(),
  uid: count.optional(),
  reference: z.union([z.enum(['input', 'previous', 'a']), count]).optional(),
});

export function pictureRoutes(services: ViewServices) {
  const { activities, jobs } = services;
  const drawings = new Drawings(jobs);
  const sources = new Sources(services, drawings);
  const changes = new Changes(services, sources, drawings);
  return new Hono()
    .post('/sets/:id/:pass', viewpoint, json(wish), async (c) =>
      c.json(await sources.setAt(c.req.valid('param'), c.req.valid('json'))),
    )
    .post('/changes/:id', sessionId, json(wish.pick({ location: true })), (c) =>
      activities.start<ChangesEvent>(async (options) => {
        await changes.check(c.req.valid('param').id, c.req.valid('json').location, options);
        return { type: 'checked' };
      }),
    )
    .post('/drawings/:key', (c) =>
      activities.start<DrawEvent>(async (options) => {
        const { notes, fault, milliseconds } = await drawings.draw(c.req.param('key'), options);
        return { type: 'drawn', notes, fault, milliseconds };
      }),
    )
    .get('/drawings/:key/rows', query({ top: natural, bottom: natural }), (c) => {
      const [frame, rows] = [drawings.frameOf(c.req.param('key')), c.req.valid('query')];
      if (rows.top > rows.bottom || rows.bottom > frame.height) throw new UsageError('the picture has no such rows');
      const bytes = new ArrayBuffer((rows.bottom - rows.top) * frame.width * BYTES_PER_PIXEL);
      copyFrame(rowsOf(frame, rows), frameIn(bytes, frame.width));
      return c.body(bytes, 200, BINARY);
    })
    .get('/drawings/:key/file', query({ format: z.enum(PICTURE_FORMATS) }), async (c) => {
      const { frame } = await drawings.draw(c.req.param('key'), {});
      const file = await jobs.run(tasks.encodeDrawing, { frame, ...c.req.valid('query') });
      return c.body(new Uint8Array(file), 200, BINARY);
    });
}
