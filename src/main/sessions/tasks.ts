import { task } from '../platform/jobs/task';

export const matchSnapshots = task('matchSnapshots', () => import('../../core/session/matched-modules'));
