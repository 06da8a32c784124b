/* eslint-disable @typescript-eslint/explicit-function-return-type -- the client is typed by what is inferred here */
import { Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { InputError, UsageError } from '../../../core/errors';
import { FileChanges } from '../../compilers/file-changes';
import { NotFoundError, type History } from '../../history/history';
import type { Jobs } from '../../jobs/jobs';
import type { SettingsStore } from '../../settings/settings';
import type { CommandChannel } from '../commands';
import type { Host } from '../host';
import type { Runs } from '../runs';
import { setupOf } from '../setup';
import { Comparisons } from '../views/comparisons';
import { fileRoutes } from './files';
import { graphRoutes } from './graphs';
import { replayRoutes } from './replay';
import { runRoutes } from './runs';
import { sessionRoutes } from './sessions';
import { settingsRoutes } from './settings';
import { sourceRoutes } from './source';
import { viewRoutes } from './views';

export interface Services {
  readonly host: Host;
  readonly history: History;
  readonly jobs: Jobs;
  readonly runs: Runs;
  readonly commands: CommandChannel;
  readonly settings: SettingsStore;
}

/** Every failure is answered with `{ message }`. */
export function apiRoutes({ host, history, jobs, runs, commands, settings }: Services) {
  const comparisons = new Comparisons(history);
  return new Hono()
    .basePath('/api')
    .get('/setup', (c) => c.json(setupOf(host)))
    .get('/commands', () => commands.listen())
    .route('/files', fileRoutes(host))
    .route('/runs', runRoutes(runs))
    .route('/sessions', sessionRoutes(history))
    .route('/sessions', viewRoutes(comparisons))
    .route('/sessions', graphRoutes(comparisons))
    .route('/sessions', replayRoutes(comparisons, jobs))
    .route('/sessions', sourceRoutes(comparisons, new FileChanges(history)))
    .route('/settings', settingsRoutes(settings))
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
