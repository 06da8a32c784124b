import { task } from '../../platform/jobs/task';

export const analyzeAsJson = task('analyzeAsJson', () => import('./analyze-file'));
export const analysisView = task('analysisView', () => import('./view'));
export const divergence = task('divergence', () => import('./view'));
export const formatResults = task('formatResults', () => import('./formats/formats'));
export const readBaseline = task('readBaseline', () => import('./baseline/read'));
