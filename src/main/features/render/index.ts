import * as tasks from '../../pictures/tasks';
import type { Feature } from '../feature';

export default { commands: () => import('./commands'), tasks } satisfies Feature;
