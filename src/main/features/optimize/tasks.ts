import { task } from '../../platform/jobs/task';

export const optimizeFile = task('optimizeFile', () => import('./optimize-file'));
