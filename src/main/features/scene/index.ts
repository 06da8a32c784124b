import type { Feature } from '../feature';
import * as common from '../../scenes/tasks';
import * as own from './tasks';

export default {
  tasks: { ...common, ...own },
  routes: { '/scene-archives': async (services) => (await import('./routes')).archiveRoutes(services) },
  views: { '/scene': async (services) => (await import('./routes')).sceneRoutes(services) },
} satisfies Feature;
