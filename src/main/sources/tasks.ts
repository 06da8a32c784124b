import { task } from '../platform/jobs/task';

/** A large tree takes long, so it is read on a thread, where Cancel reaches it. */
export const findVariants = task('findVariants', () => import('./find'));
export const constantsIn = task('constantsIn', () => import('./ship'));
export const shipModule = task('shipModule', () => import('./ship'));
export const offerFor = task('offerFor', () => import('./offer'));
export const keepIfSeveral = task('keepIfSeveral', () => import('./uploads'));
