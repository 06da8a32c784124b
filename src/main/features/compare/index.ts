import type { Feature } from '../feature';
import { matchSnapshots } from '../../sessions/tasks';
import * as tasks from './tasks';

export default {
  commands: () => import('./commands'),
  tasks: { ...tasks, matchSnapshots },
  views: {
    '/compare': async (services) => (await import('./routes')).compareRoutes(services),
    '/sessions': async ({ pairs }) => (await import('./routes')).matchingFirst(pairs),
  },
} satisfies Feature;
