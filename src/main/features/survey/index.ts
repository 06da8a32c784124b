import type { Feature } from '../feature';
import * as tasks from './tasks';

export default {
  commands: () => import('./commands'),
  tasks,
  routes: { '/surveys': async (services) => (await import('./routes')).surveyRoutes(services) },
} satisfies Feature;
