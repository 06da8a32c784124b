import { createStore, type StoreApi } from 'zustand';
import { shallow } from 'zustand/shallow';
import type { SearchProgress } from '../../../core/tools/debugger/coverage';
import type { Setup } from '../../../core/tools/debugger/setup';
import type { Destination, SearchView, TraceTarget } from '../../../main/features/debugger/models';
import { Work } from '../../platform/work';
import { usePixelStore, type PickedPixel } from '../../session/pixel';
import { useSessionStore, type SessionState } from '../../session/store';
import { createRunStore, START, type RunStore } from '../../widgets/run/run';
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

/** While a pixel runs, the user's own input stays as it is in `earlier`. */
function setupOf({ run, presence }: Debugging, earlier: Setup): Setup {
  const { wanted, breakpoints, isBySource, isDecompiled } = run.getState();
  const { input, invocation = 0 } = wanted.pixel ? earlier : wanted;
  const [pixel, pixelInput] = [wanted.pixel, wanted.pixel && wanted.input];
  const { notes } = presence.getState();
  return { input, invocation, pixel, pixelInput, breakpoints, isBySource, isDecompiled, notes };
}

function targetOf({
  input,
  invocation,
  pixel,
  pixelInput = {},
}: Setup): Pick<TraceTarget, 'input' | 'invocation' | 'pixel'> {
  return pixel ? { pixel, input: pixelInput, invocation: undefined } : { pixel, input, invocation };
}

/** Where the number that the pixel shows has just been made. */
function destinationOf({ pixel, uid }: PickedPixel): Destination {
  if (!pixel) return START;
  return uid ? { to: 'landmark', uid, occurrence: Number.MAX_SAFE_INTEGER } : { to: 'end' };
}

/** Takes up what was saved, and saves each change from then on. */
async function resume(
  debugging: Debugging,
  session: StoreApi<SessionState>,
  picked: StoreApi<PickedPixel>,
): Promise<void> {
  const { run, presence, kept } = debugging;
  const restored = await kept.restore();
  const { pixel, breakpoints, isBySource, isDecompiled, notes } = restored;
  const tab = pixel ? 'results' : 'values';
  run.setState(({ wanted }) => ({
    wanted: { ...wanted, ...targetOf(restored) },
    breakpoints,
    isBySource,
    isDecompiled,
    tab,
  }));
  presence.setState({ notes });
  let latest = setupOf(debugging, restored);
  const saveChange = (): void => {
    const setup = setupOf(debugging, latest);
    if (!shallow(latest, setup)) kept.save((latest = setup));
  };
  run.subscribe(saveChange);
  presence.subscribe(saveChange);

  const followPicture = (pick: PickedPixel): void => {
    if (pick.pixel === run.getState().wanted.pixel) return;
    const { pass, step } = session.getState().moment;
    // Who comes from a picture thinks in source lines.
    if (!run.getState().wanted.pixel) run.setState({ isBySource: true });
    const target = targetOf({ ...latest, pixel: pick.pixel, pixelInput: undefined });
    run.getState().retarget({ ...target, pass, step }, destinationOf(pick));
    if (pick.pixel) run.setState({ tab: pick.uid ? 'values' : 'results' });
  };
  if (picked.getState().pixel) followPicture(picked.getState());
  else picked.setState({ pixel });
  picked.subscribe(followPicture);
  run.subscribe(({ wanted }, previous) => {
    if (previous.wanted.pixel && !wanted.pixel) picked.setState({ pixel: undefined });
  });
}

function createDebugging(store: StoreApi<SessionState>, picked: StoreApi<PickedPixel>): Debugging {
  const { session, moment } = store.getState();
  const { sessionId, pass, step } = moment;
  const searches = new Map<string, Work<SearchProgress, SearchView>>();
  const restoring = new Work<never>();
  const debugging: Debugging = {
    run: createRunStore({ sessionId, pass, step, input: {}, invocation: 0 }),
    presence: createStore((): Presence => ({ isShown: false, isOverlaid: undefined, notes: [] })),
    kept: keptSetupOf(session),
    restoring,
    restore: () => void restoring.start(() => resume(debugging, store, picked)),
    searchAt: (place) => searches.get(place) ?? searches.set(place, new Work()).get(place)!,
  };
  return debugging;
}

export function useDebugging(): Debugging {
  const session = useSessionStore();
  const picked = usePixelStore();
  return bySession.get(session) ?? bySession.set(session, createDebugging(session, picked)).get(session)!;
}
