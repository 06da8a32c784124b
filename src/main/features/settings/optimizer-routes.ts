/* eslint-disable @typescript-eslint/explicit-function-return-type -- the client is typed by what is inferred here */
import { zValidator } from '@hono/zod-validator';
import { Hono } from 'hono';
import { z } from 'zod';
import { UsageError } from '../../../core/base/errors';
import { addOptimizer, removeOptimizer } from '../../toolchains/optimizers/known';
import { rerunOf } from '../../toolchains/optimizers/rerun';
import { probeKnownOptimizers, statusOf } from '../../toolchains/optimizers/status';
import { optimizerName } from '../../store/settings';
import { typedPath } from '../../platform/folder-listing';
import type { Services } from '../services';
import { natural, query, refuseInvalid } from '../../platform/api/validation';

const entry = z.object({ path: z.string().trim().min(1), name: z.string().trim().default('') });

export function optimizerRoutes({ host, history, settings }: Services) {
  return new Hono()
    .get('/', async (c) => c.json((await probeKnownOptimizers(settings.read())).map(statusOf)))
    .put('/', zValidator('json', entry, refuseInvalid), async (c) => {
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
    .post('/pick', async (c) => {
      if (!host.pickProgram) throw new UsageError('this host has no file dialog');
      return c.json({ path: await host.pickProgram() });
    })
    .get('/rerun', query({ session: natural }), async (c) =>
      c.json(await rerunOf(history.session(c.req.valid('query').session), settings.read())),
    );
}
