import { create } from 'zustand';
import type { SortKey } from '../../../main/store/history/catalogue';

interface HistoryView {
  readonly search: string;
  readonly sort: { readonly column: SortKey; readonly isDescending: boolean };
  readonly isGrouped: boolean;
  /** In place of the others. */
  readonly showsDeleted: boolean;
  /** The group that is open. */
  readonly shader?: number;
  /** The session under the cursor. */
  readonly current?: number;
  /** They stay ticked through a search, so that any two sessions can be picked. */
  readonly ticked: ReadonlySet<number>;
}

/** It outlives the screen, so that coming back from a session finds the list as it was left. */
export const useHistoryView = create<HistoryView>(() => ({
  search: '',
  sort: { column: 'id', isDescending: true },
  isGrouped: false,
  showsDeleted: false,
  ticked: new Set(),
}));

export function showDeleted(showsDeleted: boolean): void {
  useHistoryView.setState({ showsDeleted, isGrouped: false, current: undefined, ticked: new Set() });
}

export function setTicked(ids: Iterable<number>, isTicked: boolean): void {
  const ticked = new Set(useHistoryView.getState().ticked);
  for (const id of ids) {
    if (isTicked) ticked.add(id);
    else ticked.delete(id);
  }
  useHistoryView.setState({ ticked });
}
