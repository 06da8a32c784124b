import { statSync } from 'node:fs';
import { InputError } from '../../../core/base/errors';
import { DAYS_KEPT } from '../../../core/base/limits';
import { counted, printJson, say } from '../../platform/terminal';
import { folderRunId, folderRunName } from '../../store/history/folder-run';
import { withHistory, type HistoryOptions } from '../../store/history/with-history';

/** A session's number, or a folder run's name such as `f3`. */
export type ListedId = number | string;

export interface DeletionOptions extends HistoryOptions {
  readonly json?: boolean;
}

interface Chosen {
  readonly ids: readonly ListedId[];
  readonly sessions: readonly number[];
  readonly runs: readonly number[];
}

export async function deleteSessions(given: readonly ListedId[], options: DeletionOptions): Promise<void> {
  const chosen = chosenOf(given);
  await withHistory(options, (history) => {
    // A mistyped id deletes nothing.
    for (const id of chosen.sessions) history.require(id);
    for (const id of chosen.runs) history.folderRuns.summary(id);
    history.connection.write(() => {
      history.delete(chosen.sessions);
      history.folderRuns.delete(chosen.runs);
    });
  });
  if (options.json) printJson({ ids: chosen.ids });
  else say(`deleted ${countOf(chosen)}; \`spirscope restore\` undoes that for ${DAYS_KEPT} days`);
}

export async function restoreSessions(given: readonly ListedId[], options: DeletionOptions): Promise<void> {
  const chosen = chosenOf(given);
  await withHistory(options, (history) =>
    history.connection.write(() => {
      history.folderRuns.restore(chosen.runs);
      history.restore(chosen.sessions);
    }),
  );
  if (options.json) printJson({ ids: chosen.ids });
  else say(`restored ${countOf(chosen)}`);
}

export async function purgeSessions(given: readonly ListedId[], options: DeletionOptions): Promise<void> {
  const { doomed, freedBytes } = await withHistory(options, (history) => {
    const deletedRuns = history.folderRuns.list({ isDeleted: true }).map(({ id }) => id);
    const doomed = chosenOf(
      given.length > 0 ? given : [...history.ids({ deleted: true }), ...deletedRuns.map(folderRunName)],
    );
    const other = doomed.runs.find((id) => !deletedRuns.includes(id));
    if (other !== undefined)
      throw new InputError(`${folderRunName(other)} is not among the deleted ones; nothing was purged`);
    const before = statSync(history.path).size;
    history.purge(doomed.sessions);
    if (doomed.runs.length > 0) history.folderRuns.purge(doomed.runs);
    return { doomed, freedBytes: Math.max(0, before - statSync(history.path).size) };
  });
  if (options.json) printJson({ ids: doomed.ids, freedBytes });
  else say(`purged ${countOf(doomed)}, which freed ${Math.round(freedBytes / 1024)} KB`);
}

function chosenOf(given: readonly ListedId[]): Chosen {
  const ids = [...new Set(given)];
  const sessions = ids.filter((id) => typeof id === 'number');
  return { ids, sessions, runs: ids.flatMap((id) => folderRunId(String(id)) ?? []) };
}

function countOf({ sessions, runs }: Chosen): string {
  const parts = [
    (sessions.length > 0 || runs.length === 0) && counted(sessions.length, 'session'),
    runs.length > 0 && counted(runs.length, 'folder run'),
  ];
  return parts.filter(Boolean).join(' and ');
}
