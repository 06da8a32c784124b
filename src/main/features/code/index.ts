import type { Feature } from '../feature';

export default {
  routes: { '/sessions': async ({ at }) => (await import('./routes')).viewRoutes(at) },
} satisfies Feature;
