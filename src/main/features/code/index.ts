import type { Feature } from '../feature';

export default {
  views: { '/sessions': async ({ at }) => (await import('./routes')).viewRoutes(at) },
} satisfies Feature;
