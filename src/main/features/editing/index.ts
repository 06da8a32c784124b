import type { Feature } from '../feature';
import * as tasks from './tasks';

export default {
  tasks,
  routes: { '/edits': async (services) => (await import('./routes')).editRoutes(services) },
} satisfies Feature;
