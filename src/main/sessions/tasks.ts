import { task } from '../platform/jobs/task';

export const matchSnapshots = task('matchSnapshots', () => import('./matched-modules'));
