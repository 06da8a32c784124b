import type { Feature } from '../feature';

export default {
  routes: {
    '/commands': async ({ commands }) => (await import('./routes')).commandRoutes(commands),
    '/files': async ({ host }) => (await import('./routes')).fileRoutes(host),
  },
} satisfies Feature;
