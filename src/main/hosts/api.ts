import { Hono } from 'hono';
import type { HonoBase } from 'hono/hono-base';
import { HTTPException } from 'hono/http-exception';
import type { BlankEnv, MergeSchemaPath } from 'hono/types';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { InputError, UsageError } from '../../core/base/errors';
import { NotFoundError } from '../store/history/history';
import type { Services } from '../features/services';
import { loadFeatures, type FEATURES } from './features';

type Mounted<Load, Path extends string> = Load extends (
  services: never,
) => Promise<HonoBase<BlankEnv, infer Own, '/', string>>
  ? MergeSchemaPath<Own, `/api${Path}`>
  : never;
type RoutesOf<Feature> = Feature extends { routes: infer Routes }
  ? { [Path in keyof Routes & string]: Mounted<Routes[Path], Path> }[keyof Routes & string]
  : never;

/** The renderer's client takes its types from this. */
export type Api = Hono<BlankEnv, RoutesOf<Awaited<ReturnType<(typeof FEATURES)[number]>>['default']>>;

/** Every failure is answered with `{ message }`. */
export async function apiRoutes(services: Services): Promise<Hono> {
  const api = new Hono();
  for (const { routes = {} } of await loadFeatures()) {
    for (const [path, load] of Object.entries(routes)) api.route(`/api${path}`, await load(services));
  }
  return api
    .notFound((c) => c.json({ message: `there is no ${c.req.method} ${c.req.path}` }, 404))
    .onError((error, c) => {
      const status = statusOf(error);
      if (status === 500) console.error(error);
      return c.json({ message: error.message }, status);
    });
}

function statusOf(error: Error): ContentfulStatusCode {
  if (error instanceof HTTPException) return error.status;
  if (error instanceof NotFoundError) return 404;
  return error instanceof InputError || error instanceof UsageError ? 400 : 500;
}
