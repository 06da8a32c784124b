import { createContext, use } from 'react';
import { createStore, useStore, type StoreApi } from 'zustand';
import type { FunctionSummary, InstructionDetails, Overview } from '../../main/api/views/models';
import type { Session } from '../../main/history/session';
import { bodyOf } from '../api/client';
import { paramOf, views, type Moment } from '../api/queries';

/** Each act of selecting makes a new object, so selecting the same instruction again brings it back into view. */
export interface Selection {
  readonly uid: number;
}

/** What the user has asked for. */
interface Wanted {
  readonly pass: number;
  readonly selection: Selection | undefined;
}

/** What the views show. It follows what is wanted in one piece, once the host has answered. */
interface Shown {
  readonly moment: Moment;
  readonly overview: Overview;
  readonly selection: Selection | undefined;
  /** Null if nothing is selected, or the listing of this pass does not hold it. */
  readonly details: InstructionDetails | null;
  /** The function of the latest selection that was in one. It outlasts the passes that lack it. */
  readonly chosenFunction: { readonly uid: number; readonly name: string | undefined } | undefined;
}

export interface SessionState extends Shown {
  readonly session: Session;
  readonly wanted: Wanted;
  readonly error: string | undefined;
  readonly goToPass: (pass: number) => void;
  readonly step: (distance: number) => void;
  /** 0 selects nothing. */
  readonly select: (uid: number) => void;
}

export function loadOverview(moment: Moment): Promise<Overview> {
  return bodyOf(views.overview.$get({ param: paramOf(moment) }));
}

async function load(shown: Shown, { pass, selection }: Wanted): Promise<Shown> {
  const isSamePass = pass === shown.moment.pass;
  const moment = isSamePass ? shown.moment : { ...shown.moment, pass };
  const [overview, details] = await Promise.all([
    isSamePass ? shown.overview : loadOverview(moment),
    selection
      ? bodyOf(views.instruction.$get({ param: paramOf(moment), query: { uid: String(selection.uid) } }))
      : null,
  ]);
  const uid = selection === shown.selection ? 0 : details?.functionUid;
  const name = overview.functions.find((func) => func.uid === uid)?.name;
  return { moment, overview, selection, details, chosenFunction: uid ? { uid, name } : shown.chosenFunction };
}

export function createSessionStore(session: Session, overview: Overview): StoreApi<SessionState> {
  return createStore((set, get) => {
    let isLoading = false;
    // One request at a time: while a key is held down on a large shader, the passes in between are skipped.
    const want = async (change: Partial<Wanted>): Promise<void> => {
      set({ wanted: { ...get().wanted, ...change }, error: undefined });
      if (isLoading) return;
      isLoading = true;
      try {
        while (get().wanted.pass !== get().moment.pass || get().wanted.selection !== get().selection) {
          set(await load(get(), get().wanted));
        }
      } catch (error) {
        set({ error: (error as Error).message, wanted: { pass: get().moment.pass, selection: get().selection } });
      }
      isLoading = false;
    };
    return {
      session,
      moment: { sessionId: session.id, pass: 0 },
      overview,
      selection: undefined,
      details: null,
      chosenFunction: undefined,
      wanted: { pass: 0, selection: undefined },
      error: undefined,
      goToPass: (pass) => void want({ pass: Math.max(0, Math.min(session.passes.length, pass)) }),
      step: (distance) => get().goToPass(get().wanted.pass + distance),
      select: (uid) => void want({ selection: uid ? { uid } : undefined }),
    };
  });
}

/** The function that the graphs show: the chosen one while it exists, otherwise an entry point. */
export function shownFunction({
  overview: { functions },
  chosenFunction,
}: Pick<Shown, 'overview' | 'chosenFunction'>): FunctionSummary | undefined {
  return (
    functions.find(({ uid }) => uid === chosenFunction?.uid) ??
    functions.find(({ isEntryPoint }) => isEntryPoint) ??
    functions.at(0)
  );
}

export const SessionContext = createContext<StoreApi<SessionState> | undefined>(undefined);

export function useSessionStore(): StoreApi<SessionState> {
  return use(SessionContext)!;
}

export function useSession<Slice>(selector: (state: SessionState) => Slice): Slice {
  return useStore(useSessionStore(), selector);
}
