import { task } from '../../platform/jobs/task';

const startsPrograms = (): boolean => true;

export const buildCandidate = task('buildCandidate', () => import('../../../core/tools/reduce'));
export const judgeCandidate = task('judgeCandidate', () => import('./work'), { startsPrograms });
export const shrinkToSession = task('shrinkToSession', () => import('./session-work'), { startsPrograms });
export const bisectToPass = task('bisectToPass', () => import('./work'));
