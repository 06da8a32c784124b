/* eslint-disable @typescript-eslint/explicit-function-return-type -- the client is typed by what is inferred here */
import { Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { InputError, UsageError } from '../../core/base/errors';
import { Pairs, type Viewpoints } from '../sessions/pairs';
import { FileChanges } from '../toolchains/compilers/file-changes';
import { NotFoundError } from '../store/history/history';
import type { Services } from '../features/services';
import { setupOf } from '../features/optimize/setup';
import { analysisRoutes } from '../features/analysis/routes';
import { bisectionRoutes } from '../features/bisect/routes';
import { compareRoutes, matchingFirst } from '../features/compare/routes';
import { debuggerRoutes } from '../features/debugger/routes';
import { fileRoutes } from '../features/files/routes';
import { graphRoutes } from '../features/graphs/routes';
import { historyRoutes } from '../features/history/routes';
import { optimizerRoutes } from '../features/settings/optimizer-routes';
import { replayRoutes } from '../features/replay/routes';
import { runRoutes } from '../features/optimize/routes';
import { sessionRoutes } from '../features/history/session-routes';
import { settingsRoutes } from '../features/settings/routes';
import { sourceRoutes } from '../features/source/routes';
import { surveyRoutes } from '../features/survey/routes';
import { viewRoutes } from '../features/code/routes';

/** Every failure is answered with `{ message }`. */
export function apiRoutes(services: Services) {
  const { host, history, jobs, commands, settings, comparisons } = services;
  const pairs = new Pairs(history, jobs);
  const at: Viewpoints = (when) => (when.against === undefined ? comparisons.at(when) : pairs.at(when));
  return new Hono()
    .basePath('/api')
    .get('/setup', (c) => c.json(setupOf(host)))
    .get('/commands', () => commands.listen())
    .route('/files', fileRoutes(host))
    .route('/runs', runRoutes(services))
    .route('/sessions', sessionRoutes(history))
    .route('/sessions', matchingFirst(pairs))
    .route('/sessions', viewRoutes(at))
    .route('/sessions', graphRoutes(at))
    .route('/sessions', replayRoutes(comparisons, jobs))
    .route('/sessions', sourceRoutes(comparisons, new FileChanges(history)))
    .route('/settings', settingsRoutes(settings))
    .route('/compare', compareRoutes(services, pairs))
    .route('/history', historyRoutes(services))
    .route('/optimizers', optimizerRoutes(services))
    .route('/surveys', surveyRoutes(services))
    .route('/debugger', debuggerRoutes(services))
    .route('/bisections', bisectionRoutes(services))
    .route('/analysis', analysisRoutes(services))
    .notFound((c) => c.json({ message: `there is no ${c.req.method} ${c.req.path}` }, 404))
    .onError((error, c) => {
      const status = statusOf(error);
      if (status === 500) console.error(error);
      return c.json({ message: error.message }, status);
    });
}

/** The renderer's client takes its types from this. */
export type Api = ReturnType<typeof apiRoutes>;

function statusOf(error: Error): ContentfulStatusCode {
  if (error instanceof HTTPException) return error.status;
  if (error instanceof NotFoundError) return 404;
  return error instanceof InputError || error instanceof UsageError ? 400 : 500;
}
