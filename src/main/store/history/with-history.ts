import { UsageError } from '../../../core/base/errors';
import { defaultHistoryPath, History } from './history';

export interface HistoryOptions {
  readonly db?: string;
}

export async function withHistory<Result>(
  { db }: HistoryOptions,
  work: (history: History) => Result | Promise<Result>,
): Promise<Result> {
  if (db === '') throw new UsageError('--db needs a file');
  const history = new History(db ?? defaultHistoryPath());
  try {
    return await work(history);
  } finally {
    history.close();
  }
}
