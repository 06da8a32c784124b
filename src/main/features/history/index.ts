import type { Feature } from '../feature';
import * as tasks from './tasks';

export default {
  commands: () => import('./commands'),
  tasks,
  routes: {
    '/history': async (services) => (await import('./routes')).historyRoutes(services),
    '/sessions': async ({ history }) => (await import('./session-routes')).sessionRoutes(history),
  },
} satisfies Feature;
