import { createStore, type StoreApi } from 'zustand';
import { shallow } from 'zustand/shallow';
import type { SearchProgress } from '../../../core/tools/debugger/coverage';
import type { Setup } from '../../../core/tools/debugger/setup';
import type { SearchView } from '../../../main/features/debugger/models';
import { Work } from '../../platform/work';
import { useSessionStore, type SessionState } from '../../session/store';
import { createRunStore, type RunStore } from '../../widgets/run/run';
import { keptSetupOf, type KeptSetup } from './kept-setup';

interface Presence {
  /** Whether the Debugger tab is on screen. */
  readonly isShown: boolean;
  /** Undefined until the tab has been shown. */
  readonly isOverlaid: boolean | undefined;
  readonly notes: Setup['notes'];
}

/** The debugger of a session's screen. It outlasts its tab, so that the code and the CFG can take both panes. */
export interface Debugging {
  readonly run: RunStore;
  readonly presence: StoreApi<Presence>;
  readonly kept: KeptSetup;
  /** Nothing runs until this is done, or the results would be those of other inputs than the user gave. */
  readonly restoring: Work<never>;
  readonly restore: () => void;
  /** The search for coverage at a pass and an entry point. What it found is still there after a look at another tab. */
  readonly searchAt: (place: string) => Work<SearchProgress, SearchView>;
}

const bySession = new WeakMap<StoreApi<SessionState>, Debugging>();

function setupOf({ run, presence }: Debugging): Setup {
  const { wanted, breakpoints, isBySource, isDecompiled } = run.getState();
  const { notes } = presence.getState();
  return { input: wanted.input, invocation: wanted.invocation, breakpoints, isBySource, isDecompiled, notes };
}

/** Takes up what was saved, and saves each change from then on. */
async function resume(debugging: Debugging): Promise<void> {
  const { run, presence, kept } = debugging;
  const { input, invocation, breakpoints, isBySource, isDecompiled, notes } = await kept.restore();
  run.setState(({ wanted }) => ({ wanted: { ...wanted, input, invocation }, breakpoints, isBySource, isDecompiled }));
  presence.setState({ notes });
  let latest = setupOf(debugging);
  const saveChange = (): void => {
    if (!shallow(latest, setupOf(debugging))) kept.save((latest = setupOf(debugging)));
  };
  run.subscribe(saveChange);
  presence.subscribe(saveChange);
}

function createDebugging({ session, moment: { sessionId, pass, step } }: SessionState): Debugging {
  const searches = new Map<string, Work<SearchProgress, SearchView>>();
  const restoring = new Work<never>();
  const debugging: Debugging = {
    run: createRunStore({ sessionId, pass, step, input: {}, invocation: 0 }),
    presence: createStore((): Presence => ({ isShown: false, isOverlaid: undefined, notes: [] })),
    kept: keptSetupOf(session),
    restoring,
    restore: () => void restoring.start(() => resume(debugging)),
    searchAt: (place) => searches.get(place) ?? searches.set(place, new Work()).get(place)!,
  };
  return debugging;
}

export function useDebugging(): Debugging {
  const session = useSessionStore();
  return bySession.get(session) ?? bySession.set(session, createDebugging(session.getState())).get(session)!;
}
