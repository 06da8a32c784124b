import { createStore, type StoreApi } from 'zustand';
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
}

const bySession = new WeakMap<StoreApi<SessionState>, Debugging>();

function debuggingOf(session: StoreApi<SessionState>): Debugging {
  const { sessionId, pass, step } = session.getState().moment;
  const debugging = bySession.get(session) ?? {
    run: createRunStore({ sessionId, pass, step, input: {}, invocation: 0 }),
    presence: createStore((): Presence => ({ isShown: false, isOverlaid: undefined })),
  };
  bySession.set(session, debugging);
  return debugging;
}

export function useDebugging(): Debugging {
  return debuggingOf(useSessionStore());
}
