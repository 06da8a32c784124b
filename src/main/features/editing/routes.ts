/* eslint-disable @typescript-eslint/explicit-function-return-type -- the client is typed by what is inferred here */
import { Hono } from 'hono';
import { z } from 'zod';
import { json, sessionId } from '../../platform/api/validation';
import { DRAFTS } from '../../store/history/attachments';
import type { Services } from '../services';
import { TEXT_KINDS, type Drafts } from './models';
import { fileText, originalOf, requireUserFile } from './original';
import { recordEdit } from './record-edit';
import { saveUserFile } from './user-file';

const editedText = fileText.partial({ fileHash: true });
const kind = z.enum(TEXT_KINDS);
const edit = editedText.extend({ kind });
const drafts = z.object({ kind, original: editedText, decompiled: editedText }).partial();

/** No request names a path: the only file is the one that the session was compiled from. */
export function editRoutes(services: Services) {
  const { history } = services;
  return new Hono()
    .get('/:id/original', sessionId, async (c) =>
      c.json(await originalOf(services, history.session(c.req.valid('param').id))),
    )
    .get('/:id/drafts', sessionId, (c) =>
      c.json<Drafts>(drafts.safeParse(history.attachments.get(c.req.valid('param').id, DRAFTS)).data ?? {}),
    )
    .put('/:id/drafts', sessionId, json(drafts), (c) => {
      history.attachments.set(c.req.valid('param').id, DRAFTS, c.req.valid('json'));
      return c.json({});
    })
    .post('/:id/runs', sessionId, json(edit), (c) =>
      recordEdit(services, history.session(c.req.valid('param').id), c.req.valid('json')),
    )
    .post('/:id/save', sessionId, json(fileText), async (c) => {
      const path = requireUserFile(history.session(c.req.valid('param').id));
      return c.json({ fileHash: await saveUserFile(path, c.req.valid('json')) });
    });
}
