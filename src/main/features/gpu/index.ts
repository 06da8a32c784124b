import type { Feature } from '../feature';
import * as tasks from './tasks';

export default {
  commands: () => import('./commands'),
  tasks,
  routes: {
    '/gpu': async () => (await import('./routes')).gpuRoutes(),
    '/gpu-sessions': async (services) => (await import('./session-routes')).gpuSessionRoutes(services),
  },
} satisfies Feature;
