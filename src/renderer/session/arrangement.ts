import { create } from 'zustand';
import { persist } from 'zustand/middleware';

/** No view is in both panes, so each tab has one panel at most, and one list of tabs names them all. */
interface Arrangement {
  readonly main: string;
  readonly side: string | null;
  readonly sidePanel: string | null;
}

export const useArrangement = create<Arrangement>()(
  persist((): Arrangement => ({ main: 'code', side: 'cfg', sidePanel: null }), { name: 'panes' }),
);

export function showInMain(view: string): void {
  useArrangement.setState(({ main, side }) => ({ main: view, side: side === view ? main : side }));
}

export function showAtSide(view: string): void {
  useArrangement.setState(({ main, side }) => ({ side: view, main: main === view && side ? side : main }));
}

export function toggleSidePanel(name: string): void {
  useArrangement.setState(({ sidePanel }) => ({ sidePanel: sidePanel === name ? null : name }));
}
