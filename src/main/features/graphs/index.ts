import type { Feature } from '../feature';

export default {
  routes: { '/sessions': async ({ at }) => (await import('./routes')).graphRoutes(at) },
} satisfies Feature;
