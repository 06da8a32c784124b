import { create } from 'zustand';
import { SESSION_FILE_EXTENSION, SESSION_FILE_MAGIC } from '../../../core/base/session-file';
import { api, bodyOf } from '../../platform/client';
import type { FileSource } from '../../platform/features';
import { HISTORY_ADDRESS, navigate, sessionAddress } from '../../platform/route';
import { plural } from '../../ui/format';
import { refreshHistory } from './queries';
import { setTicked, useHistoryView } from './state';

export interface Outcome {
  readonly text: string;
  /** What went wrong. */
  readonly error?: string;
  readonly isPending?: boolean;
  readonly offersUndo?: boolean;
  /** For what is no deletion of sessions. */
  readonly undo?: () => void;
}

interface Actions {
  readonly outcome?: Outcome;
  /** The sessions of each deletion, the latest last. */
  readonly deletions: readonly (readonly number[])[];
}

export const useActions = create<Actions>(() => ({ deletions: [] }));

export function tell(outcome: Outcome | undefined): void {
  useActions.setState({ outcome });
}

/** Tells of a failure, and brings every list up to date either way. Returns whether it worked. */
export async function attempt(failure: string, action: () => Promise<void>): Promise<boolean> {
  try {
    await action();
    return true;
  } catch (error) {
    tell({ text: failure, error: (error as Error).message });
    return false;
  } finally {
    await refreshHistory();
  }
}

export function mention(ids: readonly number[]): string {
  return ids.length === 1 ? `session ${ids[0]}` : plural(ids.length, 'session');
}

export function deleteSessions(ids: readonly number[]): Promise<boolean> {
  return attempt('Nothing was deleted', async () => {
    await bodyOf(api.history.delete.$post({ json: { ids: [...ids] } }));
    setTicked(ids, false);
    useActions.setState(({ deletions }) => ({ deletions: [...deletions, ids] }));
    tell({ text: `Deleted ${mention(ids)}.`, offersUndo: true });
  });
}

export function restoreSessions(ids: readonly number[]): Promise<boolean> {
  return attempt('Nothing was restored', async () => {
    await bodyOf(api.history.restore.$post({ json: { ids: [...ids] } }));
    leaveDeleted(ids);
    tell({ text: `Restored ${mention(ids)}.` });
  });
}

export function purgeSessions(ids: readonly number[]): Promise<boolean> {
  return attempt('The sessions were not purged', async () => {
    await bodyOf(api.history.purge.$post({ json: { ids: [...ids] } }));
    leaveDeleted(ids);
    tell({ text: `Purged ${mention(ids)}.` });
  });
}

/** There is no deletion left to undo for these. */
function leaveDeleted(ids: readonly number[]): void {
  const gone = new Set(ids);
  const rest = useActions.getState().deletions.map((deletion) => deletion.filter((id) => !gone.has(id)));
  useActions.setState({ deletions: rest.filter(({ length }) => length > 0) });
  setTicked(ids, false);
}

export async function undoDeletion(): Promise<void> {
  const { deletions } = useActions.getState();
  const ids = deletions.at(-1);
  if (!ids) return;
  useActions.setState({ deletions: deletions.slice(0, -1) });
  // The history may only have been locked for a moment.
  if (!(await restoreSessions(ids))) useActions.setState((state) => ({ deletions: [...state.deletions, ids] }));
  else useHistoryView.setState({ current: ids[0] });
}

/** What a first click removes makes way for the next session, which the second click of a double click would hit. */
export function onFirstClick(action: () => unknown): (event: { detail: number }) => void {
  return ({ detail }) => {
    if (detail <= 1) action();
  };
}

/** A dropped file goes by its content, since a mail or a bug tracker may have renamed it. */
async function isSessionFile(source: FileSource): Promise<boolean> {
  if ('path' in source) return source.path.endsWith(`.${SESSION_FILE_EXTENSION}`);
  const head = source.file.slice(0, SESSION_FILE_MAGIC.length).text();
  return (await head.catch(() => '')) === SESSION_FILE_MAGIC;
}

export async function importIfSessions(sources: readonly FileSource[]): Promise<boolean> {
  const hasSessions = (await Promise.all(sources.map(isSessionFile))).includes(true);
  if (hasSessions) await importSessions(sources);
  return hasSessions;
}

/** One bad file does not stop the rest. A single session opens, unless the list is there to show it. */
export async function importSessions(sources: readonly FileSource[]): Promise<void> {
  const ids: number[] = [];
  const errors: string[] = [];
  tell({ text: `Checking ${plural(sources.length, 'session file')}…`, isPending: true });
  for (const form of sources) {
    await bodyOf(api.history.import.$post({ form })).then(
      ({ id }) => ids.push(id),
      (error: unknown) => errors.push((error as Error).message),
    );
  }
  await refreshHistory();
  const text = ids.length > 0 ? `Imported ${mention(ids)}.` : 'Nothing was imported';
  tell({ text, error: errors.join('\n') || undefined });
  if (ids.length === 0) return;
  useHistoryView.setState({ search: '', isGrouped: false, showsDeleted: false, current: ids.at(-1) });
  navigate(ids.length === 1 && location.hash !== HISTORY_ADDRESS ? sessionAddress(ids[0]) : HISTORY_ADDRESS);
}
