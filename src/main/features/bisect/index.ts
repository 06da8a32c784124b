import type { Feature } from '../feature';
import * as tasks from './tasks';

export default {
  commands: () => import('./commands'),
  tasks,
  routes: { '/bisections': async (services) => (await import('./routes')).bisectionRoutes(services) },
} satisfies Feature;
