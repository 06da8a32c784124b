import * as tasks from '../../sources/tasks';
import type { Feature } from '../feature';

export default {
  tasks,
  routes: { '/folder-runs': async (services) => (await import('./routes')).folderRunRoutes(services) },
} satisfies Feature;
