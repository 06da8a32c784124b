import { task } from '../../platform/jobs/task';

export const bisectRecording = task('bisectRecording', () => import('./work'));
export const bisectFigure = task('bisectFigure', () => import('./figure-work'), { startsPrograms: () => true });
export const zipReproducer = task('zipReproducer', () => import('./work'));
