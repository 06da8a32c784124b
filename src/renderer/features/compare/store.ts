import type { StoreApi } from 'zustand';
import type { CompareEvent } from '../../../main/features/compare/routes';
import type { CompareProgress, SessionComparison } from '../../../main/features/compare/sessions';
import { ownEventsOf } from '../../platform/activities';
import { api, bodyOf, eventsOf } from '../../platform/client';
import { paramOf, views } from '../../platform/queries';
import { createSessionStore, loadOverview, type SessionState } from '../../session/store';
import { openingRow, rowsOf, type Row } from './rows';

export interface OpenComparison {
  readonly comparison: SessionComparison;
  readonly rows: readonly Row[];
  /** That of a session, whose passes are the rows. */
  readonly store: StoreApi<SessionState>;
}

interface Request {
  readonly a: number;
  readonly b: number;
  readonly row: number | undefined;
  readonly signal: AbortSignal;
  readonly onProgress: (progress: CompareProgress) => void;
}

export async function openComparison(request: Request): Promise<OpenComparison> {
  const comparison = await loadComparison(request);
  const rows = rowsOf(comparison);
  const moment = { sessionId: request.b, against: request.a, pass: request.row ?? openingRow(rows) };
  const store = createSessionStore(comparison.b, await loadOverview(moment), moment, rows.length - 1);
  await leadToDifferences(store);
  return { comparison, rows, store };
}

async function loadComparison({ a, b, signal, onProgress }: Request): Promise<SessionComparison> {
  const param = { a: String(a), b: String(b) };
  for await (const event of ownEventsOf(eventsOf<CompareEvent>(api.compare[':a'][':b'].$post({ param })), signal)) {
    if (event.type === 'compared') return event.comparison;
    onProgress(event);
  }
  throw new Error('SpirScope stopped before the comparison ended.');
}

/** Selects a difference at each row, unless the user has selected something to follow. */
async function leadToDifferences(store: StoreApi<SessionState>): Promise<void> {
  let ownSelection: SessionState['selection'];
  const lead = async (): Promise<void> => {
    const { moment, overview, selection, details } = store.getState();
    const isUsers = selection !== undefined && selection !== ownSelection;
    if (isUsers || (details && details.line.change !== 'same')) return;
    // Code says more than the names and constants above it.
    const { row = -1 } = overview.functions.find(({ isChanged }) => isChanged) ?? {};
    const query = { row: String(row > 0 ? row - 1 : overview.rowCount), direction: 'next' as const };
    const { uid } = await bodyOf(views.hunk.$get({ param: paramOf(moment), query }));
    const { wanted, select } = store.getState();
    if (wanted.pass !== moment.pass || wanted.selection !== selection) return;
    select(uid ?? 0);
    ownSelection = store.getState().wanted.selection;
  };
  store.subscribe(({ moment }, previous) => {
    if (moment !== previous.moment)
      lead().catch((error: unknown) => store.setState({ error: (error as Error).message }));
  });
  await lead();
}
