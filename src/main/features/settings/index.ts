import type { Feature } from '../feature';

export default {
  routes: {
    '/settings': async (services) => (await import('./routes')).settingsRoutes(services),
    '/optimizers': async (services) => (await import('./optimizer-routes')).optimizerRoutes(services),
  },
} satisfies Feature;
