import { Hono } from 'hono';
import type { HonoBase } from 'hono/hono-base';
import { HTTPException } from 'hono/http-exception';
import type { BlankEnv, MergeSchemaPath } from 'hono/types';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { InputError, UsageError } from '../../core/base/errors';
import type { Services } from '../features/services';
import type { SessionWorker } from '../sessions/session-worker';
import { ViewServer, type Answer, type Question, type ViewServices } from '../sessions/view-server';
import { NotFoundError } from '../store/history/history';
import { loadFeatures, type FEATURES } from './features';

type Mounted<Load, Path extends string> = Load extends (
  services: never,
) => Promise<HonoBase<BlankEnv, infer Own, '/', string>>
  ? MergeSchemaPath<Own, `/api${Path}`>
  : never;
type RoutesIn<Feature, Slot extends string> =
  Feature extends Record<Slot, infer Routes>
    ? { [Path in keyof Routes & string]: Mounted<Routes[Path], Path> }[keyof Routes & string]
    : never;
type RoutesOf<Feature> = RoutesIn<Feature, 'routes'> | RoutesIn<Feature, 'views'>;

/** The renderer's client takes its types from this. */
// eslint-disable-next-line @typescript-eslint/no-generated-empty-object-type -- a middleware adds no route
export type Api = Hono<BlankEnv, RoutesOf<Awaited<ReturnType<(typeof FEATURES)[number]>>['default']>>;

/** What the host's own routes do not answer goes to the views. */
export async function apiRoutes(services: Services, views: SessionWorker): Promise<HonoBase> {
  const own = (await loadFeatures()).map(({ routes }) => routes);
  return (await mounted(own, services)).all('/api/*', (c) => views.fetch(c.req.raw));
}

export async function viewRoutes(services: ViewServices): Promise<HonoBase> {
  const own = (await loadFeatures()).map(({ views }) => views);
  return mounted(own, services);
}

/** Every failure is answered with `{ message }`. */
async function mounted<Shared>(
  all: readonly (Readonly<Record<string, (services: Shared) => Promise<HonoBase>>> | undefined)[],
  services: Shared,
): Promise<HonoBase> {
  const api = new Hono();
  for (const [path, load] of all.flatMap((routes) => Object.entries(routes ?? {})))
    api.route(`/api${path}`, await load(services));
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

let viewServer: ViewServer | undefined;

/** The task of the thread that owns the open sessions. */
export function serveViews(question: Question & { historyPath: string }): Promise<Answer> {
  return (viewServer ??= new ViewServer(question.historyPath, viewRoutes)).answer(question);
}
