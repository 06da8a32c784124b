import type { Feature } from '../feature';
import * as tasks from './tasks';

export default {
  tasks,
  views: { '/proof': async (services) => (await import('./routes')).proofRoutes(services) },
} satisfies Feature;
