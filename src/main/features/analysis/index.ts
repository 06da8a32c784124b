import type { Feature } from '../feature';
import * as tasks from './tasks';

export default {
  commands: () => import('./commands'),
  tasks,
  routes: { '/analyses': async (services) => (await import('./folder-routes')).folderRoutes(services) },
  views: { '/analysis': async (services) => (await import('./routes')).analysisRoutes(services) },
} satisfies Feature;
