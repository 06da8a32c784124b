import { createContext, use } from 'react';
import { createStore, useStore, type StoreApi } from 'zustand';
import type { StepView } from '../../main/features/replay/models';
import type { FunctionSummary, InstructionDetails, Overview } from '../../core/session/models';
import type { Session } from '../../main/store/history/session';
import { bodyOf, queryClient } from '../platform/client';
import { isSameMoment, paramOf, views, type Moment } from '../platform/queries';
import { stepQuery } from './steps';

/** Each act of selecting makes a new object, so selecting the same instruction again brings it back into view. */
export interface Selection {
  readonly uid: number;
}

/** What the user has asked for. */
interface Wanted {
  readonly pass: number;
  readonly step?: number;
  readonly selection: Selection | undefined;
}

/** What the views show. It follows what is wanted in one piece, once the host has answered. */
export interface Shown {
  readonly moment: Moment;
  readonly overview: Overview;
  readonly selection: Selection | undefined;
  /** Null if nothing is selected, or the listing of this pass does not hold it. */
  readonly details: InstructionDetails | null;
  /** While the moment is a step. */
  readonly stepView: StepView | undefined;
  /** Where the views look: at the selection, or at the step's place if that came later and left the selection alone. */
  readonly focus: InstructionDetails | null;
  /** The latest selection or step. Each new one brings the focus into view. */
  readonly attention: object | undefined;
  /** The function of the latest focus that was in one. It outlasts the passes that lack it. */
  readonly chosenFunction: { readonly uid: number; readonly name: string | undefined } | undefined;
}

export interface SessionState extends Shown {
  readonly session: Session;
  readonly wanted: Wanted;
  readonly error: string | undefined;
  /** Each loads one view's part of a step that is not shown yet. */
  readonly viewLoaders: Set<(next: Shown) => Promise<void>>;
  /** Loads steps of the shown pass before their key is pressed, one after the other, until something else is wanted. */
  readonly lookAhead: (steps: readonly number[]) => Promise<void>;
  readonly goToPass: (pass: number) => void;
  readonly goToStep: (pass: number, step: number) => void;
  /** Sets the moment and the selection in one move. */
  readonly goToPlace: (place: Omit<Moment, 'sessionId'> & Selection) => void;
  /** Moves by whole passes. */
  readonly step: (distance: number) => void;
  /** 0 selects nothing. */
  readonly select: (uid: number) => void;
}

export function loadOverview(moment: Moment): Promise<Overview> {
  return bodyOf(views.overview.$get({ param: paramOf(moment) }));
}

async function loadMoment(moment: Moment): Promise<Pick<Shown, 'moment' | 'overview' | 'stepView'>> {
  const stepView = moment.step === undefined ? undefined : await queryClient.query(stepQuery(moment));
  return { moment, overview: stepView?.overview ?? (await loadOverview(moment)), stepView };
}

async function load(shown: Shown, { pass, step, selection }: Wanted): Promise<Shown> {
  const asked = { ...shown.moment, pass, step };
  const [{ moment, overview, stepView }, details] = await Promise.all([
    isSameMoment(asked, shown.moment) ? shown : loadMoment(asked),
    selection ? bodyOf(views.instruction.$get({ param: paramOf(asked), query: { uid: String(selection.uid) } })) : null,
  ]);
  const isNewStep = stepView !== undefined && stepView !== shown.stepView;
  const attention = isNewStep ? stepView : selection === shown.selection ? shown.attention : selection;
  const isTouched = details !== null && details.line.change !== 'same';
  const focus = stepView && (!selection || (attention === stepView && !isTouched)) ? stepView.focus : details;
  const uid = attention === shown.attention ? 0 : focus?.functionUid;
  const name = overview.functions.find((func) => func.uid === uid)?.name;
  const chosenFunction = uid ? { uid, name } : shown.chosenFunction;
  return { moment, overview, stepView, selection, details, focus, attention, chosenFunction };
}

export function meets({ moment, selection }: Shown, wanted: Wanted): boolean {
  return isSameMoment(moment, wanted) && selection === wanted.selection;
}

/** `overview` is that of the moment `start`. */
export function createSessionStore(
  session: Session,
  overview: Overview,
  start: Moment,
  lastPass = session.passes.length,
): StoreApi<SessionState> {
  return createStore((set, get) => {
    let isLoading = false;
    let ahead: Shown[] = [];
    // One request at a time: while a key is held down on a large shader, the passes in between are skipped.
    const want = async (change: Partial<Wanted>): Promise<void> => {
      const wanted = { ...get().wanted, ...change };
      const ready = isLoading ? undefined : ahead.find((shown) => meets(shown, wanted));
      ahead = [];
      set({ wanted, error: undefined, ...ready });
      if (isLoading) return;
      isLoading = true;
      try {
        while (!meets(get(), get().wanted)) set(await load(get(), get().wanted));
      } catch (error) {
        const { moment, selection } = get();
        set({ error: (error as Error).message, wanted: { pass: moment.pass, step: moment.step, selection } });
      }
      isLoading = false;
    };
    return {
      session,
      moment: start,
      overview,
      selection: undefined,
      details: null,
      stepView: undefined,
      focus: null,
      attention: undefined,
      chosenFunction: undefined,
      wanted: { pass: start.pass, selection: undefined },
      error: undefined,
      viewLoaders: new Set(),
      lookAhead: async (steps) => {
        const from = get();
        for (const step of steps) {
          const next = await load(from, { ...from.wanted, step });
          if (get().wanted !== from.wanted) return;
          ahead.push(next);
          await Promise.all(Array.from(from.viewLoaders, (loadView) => loadView(next)));
          if (get().wanted !== from.wanted) return;
        }
      },
      goToPass: (pass) => void want({ pass: Math.max(0, Math.min(lastPass, pass)), step: undefined }),
      goToStep: (pass, step) => void want({ pass, step }),
      goToPlace: ({ pass, step, uid }) => void want({ pass, step, selection: uid ? { uid } : undefined }),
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

/** Whether the views show two sessions beside each other. */
export function useIsPair(): boolean {
  return useSession(({ moment }) => moment.against !== undefined);
}
