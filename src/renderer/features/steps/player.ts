import { useQuery } from '@tanstack/react-query';
import { bisectLeft, bisectRight, range } from 'd3';
import { useEffect, useEffectEvent, useMemo, useRef, useState } from 'react';
import { bodyOf } from '../../platform/client';
import { paramOf, views } from '../../platform/queries';
import { meets, useSession, useSessionStore, type SessionState } from '../../session/store';
import { keepStepsOpen } from './dock-state';

const PLAY_MILLISECONDS = 450;

export type Direction = 1 | -1;

export interface StepFilter {
  readonly rule?: string;
  /** A result id. */
  readonly function?: string;
}

/** Moves through the steps of the wanted pass. */
export interface Player {
  readonly filter: StepFilter;
  readonly setFilter: (filter: StepFilter) => void;
  /** The steps that pass the filter. */
  readonly numbers: readonly number[];
  readonly isPlaying: boolean;
  readonly togglePlaying: () => void;
  readonly goToIndex: (index: number) => void;
  readonly move: (direction: Direction) => void;
  readonly goToTouch: (direction: Direction) => void;
  /** Why the last jump went nowhere. */
  readonly message: string | undefined;
}

/** It reads the step when it acts, so that a key does not render the panes which the dock holds. */
export function usePlayer(): Player {
  const store = useSessionStore();
  const { session, goToStep, lookAhead } = store.getState();
  const { id: sessionId, passes } = session;
  const pass = useSession((state) => state.wanted.pass);
  const { filter, setFilter, numbers } = useFilteredSteps(sessionId, pass, passes[pass - 1]?.steps ?? 0);
  const [isPlaying, setIsPlaying] = useState(false);
  const heading = useRef<Direction>(1);
  const [message, setMessage] = useState<string>();

  const wantedStep = (): number | undefined => store.getState().wanted.step;
  const neighbourOf = (from: number | undefined, direction: Direction): number | undefined =>
    numbers[direction > 0 ? bisectRight(numbers, from ?? 0) : bisectLeft(numbers, from ?? Infinity) - 1];
  const lookAheadFrom = (from: number | undefined, direction: Direction): void => {
    const next = neighbourOf(from, direction);
    const ahead = [next, next && neighbourOf(next, direction)].filter((each) => each !== undefined);
    lookAhead(ahead, neighbourOf(from, -direction as Direction));
  };
  const move = (direction: Direction): void => {
    heading.current = direction;
    const step = wantedStep();
    const neighbour = neighbourOf(step, direction);
    if (neighbour) goToStep(pass, neighbour);
    // Not only once the step is shown, or a held key that has got ahead of the page would stay there.
    if (neighbour && step) lookAheadFrom(neighbour, direction);
    if (neighbour ?? filter.rule ?? filter.function) return;
    const changing = passes.flatMap(({ steps }, index) => (steps > 0 ? [index + 1] : []));
    const other = direction > 0 ? changing.find((next) => next > pass) : changing.findLast((last) => last < pass);
    if (other) goToStep(other, direction > 0 ? 1 : passes[other - 1].steps);
  };
  const goToTouch = async (direction: Direction): Promise<void> => {
    const { step, selection } = store.getState().wanted;
    if (!selection) throw new Error('Select an instruction first.');
    const query = { uid: String(selection.uid), direction: direction > 0 ? 'next' : 'previous' } as const;
    const place = await bodyOf(views.touch.$get({ param: paramOf({ sessionId, pass, step }), query }));
    if (!place) throw new Error(`No ${direction > 0 ? 'later' : 'earlier'} step touches the selection.`);
    goToStep(place.pass, place.step);
  };

  const playOn = useEffectEvent(() => {
    const next = neighbourOf(wantedStep(), 1);
    if (next) goToStep(pass, next);
    else setIsPlaying(false);
  });
  const prefetch = useEffectEvent(() => lookAheadFrom(wantedStep(), heading.current));
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const goOn = (state: SessionState): void => {
      clearTimeout(timer);
      if (!meets(state, state.wanted) || state.wanted.step === undefined) return;
      keepStepsOpen();
      if (state.wanted.pass === pass) prefetch();
      if (isPlaying) timer = setTimeout(playOn, PLAY_MILLISECONDS);
    };
    goOn(store.getState());
    const unsubscribe = store.subscribe((state, { wanted }) => {
      if (state.wanted !== wanted) setMessage(undefined);
      if (state.wanted.pass !== wanted.pass || state.wanted.step === undefined) setIsPlaying(false);
      goOn(state);
    });
    return () => {
      unsubscribe();
      clearTimeout(timer);
    };
  }, [store, pass, isPlaying]);

  return {
    filter,
    setFilter,
    numbers,
    isPlaying,
    togglePlaying: () => {
      heading.current = 1;
      setIsPlaying(!isPlaying && numbers.length > 0);
      if (!isPlaying && numbers.length > 0) goToStep(pass, neighbourOf(wantedStep(), 1) ?? numbers[0]);
    },
    goToIndex: (target) => {
      if (numbers.length > 0) goToStep(pass, numbers[Math.max(0, Math.min(numbers.length - 1, target))]);
    },
    move,
    goToTouch: (direction) =>
      void goToTouch(direction).catch((error: unknown) => {
        keepStepsOpen();
        setMessage((error as Error).message);
      }),
    message,
  };
}

/** From one step to another, the controls move along with the views. Moving first would cost each key a second frame. */
export function markedStep({ wanted, moment }: SessionState): number | undefined {
  return wanted.step && moment.step && wanted.pass === moment.pass ? moment.step : wanted.step;
}

/** Of a step in the player's `numbers`; -1 if it is not there. */
export function indexOf(step: number | undefined, { numbers }: Player): number {
  const index = bisectLeft(numbers, step ?? 0);
  return numbers[index] === step ? index : -1;
}

const NO_FILTER: StepFilter = {};

/** A filter holds for the pass in which it was set. */
function useFilteredSteps(
  sessionId: number,
  pass: number,
  count: number,
): Pick<Player, 'filter' | 'setFilter' | 'numbers'> {
  const [chosen, setChosen] = useState({ pass, filter: NO_FILTER });
  const filter = chosen.pass === pass ? chosen.filter : NO_FILTER;
  const isFiltered = (filter.rule ?? filter.function) !== undefined;
  const { data } = useQuery({
    queryKey: ['step-numbers', sessionId, pass, filter],
    queryFn: () => bodyOf(views['step-numbers'].$get({ param: paramOf({ sessionId, pass }), query: filter })),
    enabled: isFiltered,
  });
  const all = useMemo(() => range(1, count + 1), [count]);
  return { filter, setFilter: (next) => setChosen({ pass, filter: next }), numbers: data ?? all };
}
