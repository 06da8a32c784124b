import { task } from '../../platform/jobs/task';

export const proveChange = task('proveChange', () => import('./work'));
