import { task } from '../../platform/jobs/task';

export const verifyPair = task('verifyPair', () => import('./work'));
