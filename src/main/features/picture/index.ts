import type { Feature } from '../feature';
import * as tasks from './tasks';

export default {
  tasks,
  views: { '/picture': async (services) => (await import('./routes')).pictureRoutes(services) },
} satisfies Feature;
