import { createContext, use } from 'react';
import { createStore, useStore, type StoreApi } from 'zustand';
import type { FunctionSummary, InstructionDetails, Overview } from '../../core/session/models';
import type { StepView } from '../../main/features/replay/models';
import type { Session } from '../../main/store/history/session';
import { bodyOf } from '../platform/client';
import { isSameMoment, paramOf, views, type Moment } from '../platform/queries';
import { MAX_REACH, ROW_HEIGHT } from './lines';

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

/** Loads one view's part of a step that is not shown yet, and that would follow the moment `previous`. */
export type ViewLoader = (next: Shown, previous: Moment) => Promise<void>;

export interface SessionState extends Shown {
  readonly session: Session;
  readonly wanted: Wanted;
  readonly error: string | undefined;
  readonly viewLoaders: Set<ViewLoader>;
  /** Keeps the steps that lie ahead, and one behind, ready for their keys. It lets go of any others. */
  readonly lookAhead: (steps: readonly number[], behind: number | undefined) => void;
  readonly goToPass: (pass: number) => void;
  readonly goToStep: (pass: number, step: number) => void;
  /** Sets the moment and the selection in one move. */
  readonly goToPlace: (place: Omit<Moment, 'sessionId'> & Selection) => Promise<void>;
  /** Moves by whole passes. */
  readonly step: (distance: number) => void;
  /** 0 selects nothing. */
  readonly select: (uid: number) => void;
}

export function loadOverview(moment: Moment): Promise<Overview> {
  return bodyOf(views.overview.$get({ param: paramOf(moment) }));
}

type Loaded = Pick<Shown, 'moment' | 'overview' | 'stepView' | 'selection' | 'details'>;

async function loadMoment(moment: Moment): Promise<Pick<Shown, 'moment' | 'overview' | 'stepView'>> {
  if (moment.step === undefined) return { moment, overview: await loadOverview(moment), stepView: undefined };
  // The lines around the step come along, so that showing it takes no second request.
  const query = { reach: String(Math.min(MAX_REACH, Math.ceil(innerHeight / ROW_HEIGHT))) };
  const stepView = await bodyOf(views.step.$get({ param: paramOf(moment), query }));
  return { moment, overview: stepView.overview, stepView };
}

async function load(shown: Shown, { pass, step, selection }: Wanted): Promise<Loaded> {
  const asked = { ...shown.moment, pass, step };
  const [{ moment, overview, stepView }, details] = await Promise.all([
    isSameMoment(asked, shown.moment) ? shown : loadMoment(asked),
    selection ? bodyOf(views.instruction.$get({ param: paramOf(asked), query: { uid: String(selection.uid) } })) : null,
  ]);
  return { moment, overview, stepView, selection, details };
}

/** A step on its way to the screen. */
interface Prepared {
  readonly wanted: Wanted;
  /** Its own part, as it would be shown after the step before it. */
  readonly shown: Promise<Shown>;
  /** Settles once the views have their parts too. */
  readonly whole: Promise<Loaded>;
  ready?: Loaded;
}

function shownAfter(shown: Shown, { moment, overview, stepView, selection, details }: Loaded): Shown {
  const isNewStep = stepView !== undefined && stepView !== shown.stepView;
  const attention = isNewStep ? stepView : selection === shown.selection ? shown.attention : selection;
  const isTouched = details !== null && details.line.change !== 'same';
  const focus = stepView && (!selection || (attention === stepView && !isTouched)) ? stepView.focus : details;
  const uid = attention === shown.attention ? 0 : focus?.functionUid;
  const name = overview.functions.find((func) => func.uid === uid)?.name;
  const chosenFunction = uid ? { uid, name } : shown.chosenFunction;
  return { moment, overview, stepView, selection, details, focus, attention, chosenFunction };
}

function isSameWish(a: Wanted, b: Wanted): boolean {
  return isSameMoment(a, b) && a.selection === b.selection;
}

export function meets({ moment, selection }: Shown, wanted: Wanted): boolean {
  return isSameWish({ ...moment, selection }, wanted);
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
    let prepared: Prepared[] = [];
    const preparedFor = (wanted: Wanted): Prepared | undefined =>
      prepared.find((each) => isSameWish(each.wanted, wanted));
    // With the parts of all views at hand, a step is shown in one render.
    const prepare = (wanted: Wanted, previous: Shown | Promise<Shown>): Prepared => {
      const both = Promise.all([previous, load(get(), wanted)]);
      const shown = both.then(([before, loaded]) => shownAfter(before, loaded));
      const whole = Promise.all([previous, shown]).then(async ([{ moment }, next]) => {
        // A view that fails will ask again, and say why.
        await Promise.allSettled(Array.from(get().viewLoaders, (loadView) => loadView(next, moment)));
        return (entry.ready = next);
      });
      const entry: Prepared = { wanted, shown, whole };
      whole.catch(() => (prepared = prepared.filter((other) => other !== entry)));
      prepared.push(entry);
      return entry;
    };
    const fetchWanted = (wanted: Wanted): Promise<Loaded> => {
      if (wanted.step === undefined || isSameMoment(wanted, get().moment)) return load(get(), wanted);
      if (!preparedFor(wanted)) prepared = [];
      return (preparedFor(wanted) ?? prepare(wanted, get())).whole;
    };

    // One request at a time: while a key is held down on a large shader, the passes in between are skipped.
    const want = async (change: Partial<Wanted>): Promise<void> => {
      const wanted = { ...get().wanted, ...change };
      const ready = isLoading ? undefined : preparedFor(wanted)?.ready;
      if (wanted.step === undefined) prepared = [];
      set({ wanted, error: undefined, ...(ready && shownAfter(get(), ready)) });
      if (isLoading) return;
      isLoading = true;
      try {
        while (!meets(get(), get().wanted)) set(shownAfter(get(), await fetchWanted(get().wanted)));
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
      lookAhead: (steps, behind) => {
        // A host that is behind is not asked for more.
        if (prepared.filter(({ ready }) => !ready).length > 1) return;
        const wish = (step: number | undefined): Wanted => ({ ...get().wanted, step });
        prepared = [behind, get().wanted.step, ...steps].flatMap((step) => preparedFor(wish(step)) ?? []);
        let previous: Shown | Promise<Shown> = preparedFor(get().wanted)?.shown ?? get();
        for (const step of steps) previous = (preparedFor(wish(step)) ?? prepare(wish(step), previous)).shown;
        if (behind && !preparedFor(wish(behind))) prepare(wish(behind), get());
      },
      goToPass: (pass) => void want({ pass: Math.max(0, Math.min(lastPass, pass)), step: undefined }),
      goToStep: (pass, step) => void want({ pass, step }),
      goToPlace: ({ pass, step, uid }) => want({ pass, step, selection: uid ? { uid } : undefined }),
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
