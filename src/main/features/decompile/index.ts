import type { Feature } from '../feature';

export default {
  commands: () => import('./commands'),
} satisfies Feature;
