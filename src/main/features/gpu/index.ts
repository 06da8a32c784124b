import type { Feature } from '../feature';

export default {
  commands: () => import('./commands'),
  routes: { '/gpu': async () => (await import('./routes')).gpuRoutes() },
} satisfies Feature;
