import { task } from '../../platform/jobs/task';

export const identifySide = task('identifySide', () => import('./sides'), {
  startsPrograms: ({ choice }) => choice !== undefined,
});
export const runSide = task('runSide', () => import('./sides'), {
  startsPrograms: ({ choice }) => choice !== undefined,
});
export const measureOutputs = task('measureOutputs', () => import('./measure'));
