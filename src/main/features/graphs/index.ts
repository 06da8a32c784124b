import type { Feature } from '../feature';

export default {
  views: { '/sessions': async ({ at }) => (await import('./routes')).graphRoutes(at) },
} satisfies Feature;
