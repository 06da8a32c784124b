import { create } from 'zustand';
import { useSession } from '../../session/store';

export type DockTab = 'steps' | 'remarks';

const useChosenTab = create<{ readonly tab: DockTab | undefined }>(() => ({ tab: undefined }));

interface Dock {
  /** Undefined while the dock is closed. */
  readonly tab: DockTab | undefined;
  readonly show: (tab: DockTab | undefined) => void;
  readonly toggle: (tab: DockTab) => void;
}

/** A step is never shown without the list of steps, so leaving that list goes back to the whole pass. */
export function useDock(): Dock {
  const isStepping = useSession((state) => state.wanted.step !== undefined);
  const pass = useSession((state) => state.wanted.pass);
  const goToPass = useSession((state) => state.goToPass);
  const chosen = useChosenTab((state) => state.tab);
  const tab = isStepping ? 'steps' : chosen;
  const show = (next: DockTab | undefined): void => {
    useChosenTab.setState({ tab: next });
    if (isStepping && next !== 'steps') goToPass(pass);
  };
  return { tab, show, toggle: (other) => show(other === tab ? undefined : other) };
}

/** So that the list stays when the user goes on to another pass. */
export function keepStepsOpen(): void {
  if (useChosenTab.getState().tab !== 'steps') useChosenTab.setState({ tab: 'steps' });
}
