import type { Feature } from '../feature';

export default {
  views: { '/sessions': async (services) => (await import('./routes')).sourceRoutes(services) },
} satisfies Feature;
