import { task } from '../platform/jobs/task';

export const paintPieces = task('paintPieces', () => import('./work'));
export const findPixelInvocation = task('findPixelInvocation', () => import('./work'));
