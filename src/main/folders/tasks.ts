import { task } from '../platform/jobs/task';

export const scanFolder = task('scanFolder', () => import('./scan'));
