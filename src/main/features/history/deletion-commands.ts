import { statSync } from 'node:fs';
import { counted, printJson, say } from '../../platform/terminal';
import { DAYS_KEPT } from '../../../core/base/limits';
import { withHistory, type HistoryOptions } from '../../store/history/with-history';

export interface DeletionOptions extends HistoryOptions {
  readonly json?: boolean;
}

export async function deleteSessions(given: readonly number[], options: DeletionOptions): Promise<void> {
  const ids = [...new Set(given)];
  await withHistory(options, (history) => {
    // A mistyped id deletes nothing.
    for (const id of ids) history.require(id);
    history.delete(ids);
  });
  if (options.json) printJson({ ids });
  else say(`deleted ${counted(ids.length, 'session')}; \`spirscope restore\` undoes that for ${DAYS_KEPT} days`);
}

export async function restoreSessions(given: readonly number[], options: DeletionOptions): Promise<void> {
  const ids = [...new Set(given)];
  await withHistory(options, (history) => history.restore(ids));
  if (options.json) printJson({ ids });
  else say(`restored ${counted(ids.length, 'session')}`);
}

export async function purgeSessions(given: readonly number[], options: DeletionOptions): Promise<void> {
  const { ids, freedBytes } = await withHistory(options, (history) => {
    const doomed = given.length > 0 ? [...new Set(given)] : history.ids({ deleted: true });
    const before = statSync(history.path).size;
    history.purge(doomed);
    return { ids: doomed, freedBytes: Math.max(0, before - statSync(history.path).size) };
  });
  if (options.json) printJson({ ids, freedBytes });
  else say(`purged ${counted(ids.length, 'session')}, which freed ${Math.round(freedBytes / 1024)} KB`);
}
