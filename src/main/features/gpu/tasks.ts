import { task } from '../../platform/jobs/task';

export const plotOnGpu = task('plotOnGpu', () => import('./plot'), { sharesThread: true });
export const viewOnGpu = task('viewOnGpu', () => import('./view'), { sharesThread: true });
