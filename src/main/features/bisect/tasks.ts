import { task } from '../../platform/jobs/task';

export const bisectRecording = task('bisectRecording', () => import('./work'));
export const zipReproducer = task('zipReproducer', () => import('./work'));
