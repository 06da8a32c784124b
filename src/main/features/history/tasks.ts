import { task } from '../../platform/jobs/task';

export const writeSessionFile = task('writeSessionFile', () => import('../../store/session-file/write'));
export const importSession = task('importSession', () => import('./work'));
