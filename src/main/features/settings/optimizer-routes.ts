/* eslint-disable @typescript-eslint/explicit-function-return-type -- the client is typed by what is inferred here */
import { Hono } from 'hono';
import { z } from 'zod';
import { UsageError } from '../../../core/base/errors';
import { askForPath } from '../../platform/api/host';
import { json, natural, query } from '../../platform/api/validation';
import { typedPath } from '../../platform/folder-listing';
import { optimizerName } from '../../store/settings';
import { addOptimizer, removeOptimizer } from '../../toolchains/optimizers/known';
import { rerunOf } from '../../toolchains/optimizers/rerun';
import { probeKnownOptimizers, statusOf } from '../../toolchains/optimizers/status';
import type { Services } from '../services';

const entry = z.object({ path: z.string().trim().min(1), name: z.string().trim().default('') });

export function optimizerRoutes({ host, history, settings }: Services) {
  return new Hono()
    .get('/', async (c) => c.json((await probeKnownOptimizers(settings.read())).map(statusOf)))
    .put('/', json(entry), async (c) => {
      const { path, name } = c.req.valid('json');
      const complaint = name && optimizerName.safeParse(name).error?.issues[0].message;
      if (complaint) throw new UsageError(complaint);
      await addOptimizer(settings, typedPath(path), name || undefined);
      return c.json({});
    })
    .delete('/', query({ path: z.string() }), (c) => {
      removeOptimizer(settings, c.req.valid('query').path);
      return c.json({});
    })
    .post('/pick', async (c) => c.json(await askForPath(host, 'program')))
    .get('/rerun', query({ session: natural }), async (c) =>
      c.json(await rerunOf(history.session(c.req.valid('query').session), settings.read())),
    );
}
