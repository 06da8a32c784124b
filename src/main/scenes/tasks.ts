import { task } from '../platform/jobs/task';

export const packSceneFile = task('packSceneFile', () => import('./work'));
export const unpackSceneFile = task('unpackSceneFile', () => import('./work'));
export const decodeSceneFile = task('decodeSceneFile', () => import('./work'));
export const keepSceneFrom = task('keepSceneFrom', () => import('./keep'));
