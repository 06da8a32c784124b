import { existsSync } from 'node:fs';
import { UnavailableError } from './history/faults';
import { History } from './history/history';
import type { Recording, Session } from './history/session';
import { historyPathOf, withHistory, type HistoryOptions } from './history/with-history';

/** Refuses a file that is no history before a run is spent on it. One that is locked may well be free by the end. */
export function checkHistory(options: HistoryOptions): void {
  const path = historyPathOf(options);
  try {
    if (existsSync(path)) new History(path, { busyMilliseconds: 0 }).close();
  } catch (error) {
    if (!(error instanceof UnavailableError)) throw error;
  }
}

/** For a command. If the history refuses the run, it is kept in a file that the error names. */
export async function saveRun(recording: Recording, options: HistoryOptions): Promise<Session> {
  try {
    return await withHistory(options, (history) =>
      history.connection.write(() => history.session(history.save(recording))),
    );
  } catch (error) {
    throw (await import('./rescue')).rescuedFrom(error, recording, historyPathOf(options));
  }
}
