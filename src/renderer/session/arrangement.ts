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

/** Shows a view in the pane that `kept` is not in. */
export function showBeside(kept: string, view: string): void {
  if (useArrangement.getState().main === kept) showAtSide(view);
  else showInMain(view);
}

export function toggleSidePanel(name: string): void {
  useArrangement.setState(({ sidePanel }) => ({ sidePanel: sidePanel === name ? null : name }));
}

/** Takes the panes from an address that names them. Names that this version does not know are left out. */
export function arrangeAs(options: URLSearchParams, views: readonly string[]): void {
  const known = (name: string | null): string | null => (name !== null && views.includes(name) ? name : null);
  const [main, side] = [known(options.get('view')), known(options.get('side'))];
  if (main) useArrangement.setState({ main, side: side === main ? null : side, sidePanel: options.get('panel') });
}
