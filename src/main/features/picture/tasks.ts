import { task } from '../../platform/jobs/task';

export const judgePictures = task('judgePictures', () => import('./work'));
export const encodeDrawing = task('encodeDrawing', () => import('./work'));
