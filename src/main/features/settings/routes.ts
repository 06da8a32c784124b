/* eslint-disable @typescript-eslint/explicit-function-return-type -- the client is typed by what is inferred here */
import { zValidator } from '@hono/zod-validator';
import { Hono } from 'hono';
import { compilerStatuses } from '../../toolchains/compilers/locate';
import { settingsSchema, type SettingsStore } from '../../store/settings';
import { refuseInvalid } from '../../platform/api/validation';

export function settingsRoutes(store: SettingsStore) {
  return new Hono()
    .get('/', (c) => c.json({ path: store.path, settings: store.read() }))
    .put('/', zValidator('json', settingsSchema, refuseInvalid), (c) => {
      store.write(c.req.valid('json'));
      return c.json({});
    })
    .get('/compilers', async (c) => c.json(await compilerStatuses(store.read())));
}
