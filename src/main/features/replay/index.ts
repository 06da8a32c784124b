import type { Feature } from '../feature';
import * as tasks from './tasks';

export default {
  commands: () => import('./commands'),
  tasks,
  views: { '/sessions': async (services) => (await import('./routes')).replayRoutes(services) },
} satisfies Feature;
