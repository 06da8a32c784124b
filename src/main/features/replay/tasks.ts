import { task } from '../../platform/jobs/task';

export const problems = task('problems', () => import('./work'));
export const firstProblem = task('firstProblem', () => import('./work'));
export const keepers = task('keepers', () => import('./work'));
