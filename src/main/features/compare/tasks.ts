import { task } from '../../platform/jobs/task';

export const compareTapes = task('compareTapes', () => import('./work'));
export const functionRows = task('functionRows', () => import('./work'));
export const patchText = task('patchText', () => import('./work'));
export const measure = task('measure', () => import('./measurement'));
export const diffPair = task('diffPair', () => import('./diff-command'));
