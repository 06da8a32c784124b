import { task } from '../../platform/jobs/task';

export const archiveScene = task('archiveScene', () => import('./work'));
