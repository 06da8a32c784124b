import { UsageError } from '../../../core/base/errors';
import { defaultHistoryPath, History } from './history';

export interface HistoryOptions {
  readonly db?: string;
}

export function historyPathOf({ db }: HistoryOptions): string {
  if (db === '') throw new UsageError('--db needs a file');
  return db ?? defaultHistoryPath();
}

export async function withHistory<Result>(
  options: HistoryOptions,
  work: (history: History) => Result | Promise<Result>,
): Promise<Result> {
  const history = new History(historyPathOf(options));
  try {
    return await work(history);
  } finally {
    history.close();
  }
}
