import type { Feature } from '../feature';

export default {
  routes: { '/sessions': async (services) => (await import('./routes')).sourceRoutes(services) },
} satisfies Feature;
