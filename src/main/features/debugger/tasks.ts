import { task } from '../../platform/jobs/task';

export const trace = task('trace', () => import('./work'));
export const carry = task('carry', () => import('./work'));
export const search = task('search', () => import('./work'));
