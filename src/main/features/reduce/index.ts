import type { Feature } from '../feature';
import * as tasks from './tasks';

export default {
  commands: () => import('./commands'),
  tasks,
  routes: { '/reductions': async (services) => (await import('./routes')).reductionRoutes(services) },
} satisfies Feature;
