import type { Feature } from '../feature';
import * as tasks from './tasks';

export default {
  tasks,
  views: { '/debugger': async (services) => (await import('./routes')).debuggerRoutes(services) },
} satisfies Feature;
