import type { Feature } from '../feature';
import * as tasks from './tasks';

export default { commands: () => import('./commands'), tasks } satisfies Feature;
