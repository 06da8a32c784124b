import type { Feature } from '../feature';

export default {
  commands: () => import('./commands'),
  views: { '/sessions': async (services) => (await import('./view/routes')).decompiledRoutes(services) },
} satisfies Feature;
