import type { StoreApi } from 'zustand';
import type { CompareEvent } from '../../../main/features/compare/routes';
import type { CompareProgress, SessionComparison } from '../../../main/features/compare/sessions';
import { api, bodyOf } from '../../platform/client';
import { paramOf, views } from '../../platform/queries';
import { follow, type Job } from '../../platform/work';
import { createSessionStore, loadOverview, type Selection, type SessionState } from '../../session/store';
import { openingRow, rowsOf, type Row } from './rows';

export interface OpenComparison {
  readonly comparison: SessionComparison;
  readonly rows: readonly Row[];
  /** That of a session, whose passes are the rows. */
  readonly store: StoreApi<SessionState>;
}

export function comparing(
  a: number,
  b: number,
  row: number | undefined,
  uid = 0,
): Job<CompareProgress, OpenComparison> {
  return async (task) => {
    const request = api.compare[':a'][':b'].$post({ param: { a: String(a), b: String(b) } });
    const { comparison } = await follow<CompareEvent>(request, task);
    const rows = rowsOf(comparison);
    const moment = { sessionId: b, against: a, pass: row ?? openingRow(rows) };
    const store = createSessionStore(comparison.b, await loadOverview(moment), moment, rows.length - 1);
    await store.getState().goToPlace({ pass: moment.pass, uid });
    await leadToDifferences(store);
    return { comparison, rows, store };
  };
}

const ledTo = new WeakSet<Selection>();

export function isUsers(selection: Selection | undefined): selection is Selection {
  return selection !== undefined && !ledTo.has(selection);
}

/** Selects a difference at each row, unless the user has selected something to follow. */
async function leadToDifferences(store: StoreApi<SessionState>): Promise<void> {
  const lead = async (): Promise<void> => {
    const { moment, overview, selection, details } = store.getState();
    if (isUsers(selection) || (details && details.line.change !== 'same')) return;
    // Code says more than the names and constants above it.
    const { row = -1 } = overview.functions.find(({ isChanged }) => isChanged) ?? {};
    const query = { row: String(row > 0 ? row - 1 : overview.rowCount), direction: 'next' as const };
    const { uid } = await bodyOf(views.hunk.$get({ param: paramOf(moment), query }));
    const { wanted, select } = store.getState();
    if (wanted.pass !== moment.pass || wanted.selection !== selection) return;
    select(uid ?? 0);
    if (uid) ledTo.add(store.getState().wanted.selection!);
  };
  store.subscribe(({ moment }, previous) => {
    if (moment !== previous.moment)
      lead().catch((error: unknown) => store.setState({ error: (error as Error).message }));
  });
  await lead();
}
