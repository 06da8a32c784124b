import type { Feature } from '../feature';

export default {
  routes: {
    '/settings': async ({ settings }) => (await import('./routes')).settingsRoutes(settings),
    '/optimizers': async (services) => (await import('./optimizer-routes')).optimizerRoutes(services),
  },
} satisfies Feature;
