import type { Feature } from '../feature';
import * as tasks from '../../scenes/tasks';

export default {
  tasks,
  views: { '/scene': async (services) => (await import('./routes')).sceneRoutes(services) },
} satisfies Feature;
