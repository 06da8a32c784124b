/* eslint-disable @typescript-eslint/explicit-function-return-type -- the client is typed by what is inferred here */
import { zValidator } from '@hono/zod-validator';
import { Hono } from 'hono';
import { z } from 'zod';
import { natural, query, refuseInvalid } from '../../platform/api/validation';
import type { ViewServices } from '../../sessions/view-server';
import { moment } from '../../sessions/route-params';
import { NotFoundError } from '../../store/history/history';
import { FileChanges } from '../../toolchains/compilers/file-changes';
import { costsOf, linkOf, outlineOf } from './source-view';

const session = zValidator('param', z.object({ id: natural }), refuseInvalid);
const file = query({ file: natural });

/** The source that a session's input holds, and the files on disk that it came from. */
export function sourceRoutes({ sessions, history }: ViewServices) {
  const changes = new FileChanges(history);
  const inputOf = (id: number) => sessions.open(id).stageAfter(0);
  return new Hono()
    .basePath('/:id')
    .get('/changed-files', session, async (c) =>
      c.json(await changes.of(sessions.open(c.req.valid('param').id).session.id)),
    )
    .get('/source', session, (c) => c.json(outlineOf(inputOf(c.req.valid('param').id))))
    .get('/source/text', session, file, (c) => {
      const input = inputOf(c.req.valid('param').id);
      const found = input.sourceMap(input).files.all.at(c.req.valid('query').file);
      if (!found) throw new NotFoundError(`the module has no source file ${c.req.valid('query').file}`);
      return c.json(found);
    })
    .get('/passes/:pass/source-costs', moment, file, (c) => {
      const when = c.req.valid('param');
      return c.json(costsOf(sessions.at(when), inputOf(when.id), c.req.valid('query').file));
    })
    .get('/passes/:pass/source-link', moment, query({ uid: natural }), (c) => {
      const when = c.req.valid('param');
      return c.json(linkOf(sessions.at(when), inputOf(when.id), c.req.valid('query').uid));
    });
}
