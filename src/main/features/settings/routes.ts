/* eslint-disable @typescript-eslint/explicit-function-return-type -- the client is typed by what is inferred here */
import { Hono } from 'hono';
import { json } from '../../platform/api/validation';
import { settingsSchema, type SettingsStore } from '../../store/settings';
import { compilerStatuses } from '../../toolchains/compilers/locate';

export function settingsRoutes(store: SettingsStore) {
  return new Hono()
    .get('/', (c) => c.json({ path: store.path, settings: store.read() }))
    .put('/', json(settingsSchema), (c) => {
      store.write(c.req.valid('json'));
      return c.json({});
    })
    .get('/compilers', async (c) => c.json(await compilerStatuses(store.read())));
}
