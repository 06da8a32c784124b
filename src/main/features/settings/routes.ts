/* eslint-disable @typescript-eslint/explicit-function-return-type -- the client is typed by what is inferred here */
import { Hono } from 'hono';
import { json } from '../../platform/api/validation';
import { settingsSchema } from '../../store/settings';
import { locateCompilers, withVersion } from '../../toolchains/compilers/locate';
import type { Services } from '../services';
import { checkEach } from './checks';

export function settingsRoutes({ activities, settings: store }: Services) {
  return new Hono()
    .get('/', (c) => c.json({ path: store.path, settings: store.read() }))
    .put('/', json(settingsSchema), (c) => {
      store.write(c.req.valid('json'));
      return c.json({});
    })
    .get('/compilers', () => checkEach(activities, locateCompilers(store.read()), withVersion));
}
