import { task } from '../../platform/jobs/task';

export const record = task('record', () => import('./record'), {
  startsPrograms: ({ optimizer }) => optimizer !== undefined,
  staysWarm: true,
});
