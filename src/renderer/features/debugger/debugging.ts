import { createStore, type StoreApi } from 'zustand';
import type { SearchProgress } from '../../../core/tools/debugger/coverage';
import type { SearchView } from '../../../main/features/debugger/models';
import { Work } from '../../platform/work';
import { useSessionStore, type SessionState } from '../../session/store';
import { createRunStore, type RunStore } from '../../widgets/run/run';

interface Presence {
  /** Whether the Debugger tab is on screen. */
  readonly isShown: boolean;
  /** Undefined until the tab has been shown. */
  readonly isOverlaid: boolean | undefined;
}

/** The debugger of a session's screen. It outlasts its tab, so that the code and the CFG can take both panes. */
export interface Debugging {
  readonly run: RunStore;
  readonly presence: StoreApi<Presence>;
  /** The search for coverage at a pass and an entry point. What it found is still there after a look at another tab. */
  readonly searchAt: (place: string) => Work<SearchProgress, SearchView>;
}

const bySession = new WeakMap<StoreApi<SessionState>, Debugging>();

function debuggingOf(session: StoreApi<SessionState>): Debugging {
  const { sessionId, pass, step } = session.getState().moment;
  const searches = new Map<string, Work<SearchProgress, SearchView>>();
  const debugging = bySession.get(session) ?? {
    run: createRunStore({ sessionId, pass, step, input: {}, invocation: 0 }),
    presence: createStore((): Presence => ({ isShown: false, isOverlaid: undefined })),
    searchAt: (place: string) => searches.get(place) ?? searches.set(place, new Work()).get(place)!,
  };
  bySession.set(session, debugging);
  return debugging;
}

export function useDebugging(): Debugging {
  return debuggingOf(useSessionStore());
}
