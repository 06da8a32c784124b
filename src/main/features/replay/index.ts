import type { Feature } from '../feature';
import * as tasks from './tasks';

export default {
  commands: () => import('./commands'),
  tasks,
  routes: { '/sessions': async ({ comparisons, jobs }) => (await import('./routes')).replayRoutes(comparisons, jobs) },
} satisfies Feature;
