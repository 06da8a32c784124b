import { task } from '../../platform/jobs/task';

export const optimizeFile = task('optimizeFile', () => import('./optimize-file'));
export const isHarmless = task('isHarmless', () => import('./optimize-file'));
