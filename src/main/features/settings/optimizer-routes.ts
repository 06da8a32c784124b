/* eslint-disable @typescript-eslint/explicit-function-return-type -- the client is typed by what is inferred here */
import { Hono } from 'hono';
import { z } from 'zod';
import { UsageError } from '../../../core/base/errors';
import type { ActivityEvent } from '../../platform/api/activities';
import { askForPath } from '../../platform/api/host';
import { json, natural, query } from '../../platform/api/validation';
import { typedPath } from '../../platform/folder-listing';
import { optimizerName } from '../../store/settings';
import { addOptimizer, knownOptimizers, removeOptimizer } from '../../toolchains/optimizers/known';
import { rerunOf } from '../../toolchains/optimizers/rerun';
import { statusOf } from '../../toolchains/optimizers/status';
import type { Services } from '../services';
import { checkEach } from './checks';

const entry = z.object({ path: z.string().trim().min(1), name: z.string().trim().default('') });

export type AdditionEvent = ActivityEvent<{ readonly type: 'added' }>;

export function optimizerRoutes({ activities, host, history, settings }: Services) {
  const save = ({ path, name }: z.infer<typeof entry>, signal?: AbortSignal): Promise<void> => {
    const complaint = name && optimizerName.safeParse(name).error?.issues[0].message;
    if (complaint) throw new UsageError(complaint);
    return addOptimizer(settings, typedPath(path), name || undefined, signal);
  };
  return new Hono()
    .get('/', () => checkEach(activities, knownOptimizers(settings.read()), statusOf))
    .post('/', json(entry), (c) =>
      activities.start<AdditionEvent>(async ({ signal }) => {
        await save(c.req.valid('json'), signal);
        return { type: 'added' };
      }),
    )
    .put('/', json(entry), async (c) => {
      await save(c.req.valid('json'));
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
