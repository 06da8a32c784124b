import type { Feature } from '../feature';
import * as tasks from './tasks';

export default {
  commands: () => import('./commands'),
  tasks,
  routes: { '/analysis': async (services) => (await import('./routes')).folderRoutes(services) },
  views: { '/analysis': async (services) => (await import('./routes')).analysisRoutes(services) },
} satisfies Feature;
