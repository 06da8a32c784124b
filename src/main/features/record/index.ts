import type { Feature } from '../feature';
import * as tasks from '../../toolchains/optimizers/tasks';

export default {
  commands: () => import('./commands'),
  tasks,
  routes: {
    '/runs': async (services) => (await import('./routes')).runRoutes(services),
    '/unsaved': async (services) => (await import('./routes')).unsavedRunRoutes(services),
    '/setup': async ({ host }) => (await import('./routes')).setupRoutes(host),
  },
} satisfies Feature;
