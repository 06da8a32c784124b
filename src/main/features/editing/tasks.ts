import { task } from '../../platform/jobs/task';

export const readHeldSource = task('readHeldSource', () => import('./held-source'));
