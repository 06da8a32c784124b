import { useQuery } from '@tanstack/react-query';
import { bisectLeft, bisectRight, range } from 'd3';
import { useEffect, useEffectEvent, useMemo, useState } from 'react';
import { bodyOf } from '../../platform/client';
import { paramOf, views } from '../../platform/queries';
import { meets, useSession } from '../../session/store';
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
  /** Of the wanted step in `numbers`; -1 if it is not there. */
  readonly index: number;
  readonly isPlaying: boolean;
  readonly togglePlaying: () => void;
  readonly goToIndex: (index: number) => void;
  readonly move: (direction: Direction) => void;
  readonly goToTouch: (direction: Direction) => void;
  /** Why the last jump went nowhere. */
  readonly message: string | undefined;
}

export function usePlayer(): Player {
  const { id: sessionId, passes } = useSession((state) => state.session);
  const wanted = useSession((state) => state.wanted);
  const goToStep = useSession((state) => state.goToStep);
  const lookAhead = useSession((state) => state.lookAhead);
  const isShown = useSession((state) => meets(state, wanted));
  const { pass, step } = wanted;
  const { filter, setFilter, numbers } = useFilteredSteps(sessionId, pass, passes[pass - 1]?.steps ?? 0);
  const [playedPass, setPlayedPass] = useState<number>();
  const [heading, setHeading] = useState<Direction>(1);
  const [refusal, setRefusal] = useState<{ wanted: object; message: string }>();
  const isPlaying = playedPass === pass && step !== undefined;

  const neighbourOf = (from: number | undefined, direction: Direction): number | undefined =>
    numbers[direction > 0 ? bisectRight(numbers, from ?? 0) : bisectLeft(numbers, from ?? Infinity) - 1];
  const lookAheadFrom = (from: number | undefined, direction: Direction): void => {
    const next = neighbourOf(from, direction);
    const ahead = [next, next && neighbourOf(next, direction)].filter((each) => each !== undefined);
    lookAhead(ahead, neighbourOf(from, -direction as Direction));
  };
  const move = (direction: Direction): void => {
    setHeading(direction);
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
    if (!wanted.selection) throw new Error('Select an instruction first.');
    const query = { uid: String(wanted.selection.uid), direction: direction > 0 ? 'next' : 'previous' } as const;
    const place = await bodyOf(views.touch.$get({ param: paramOf({ sessionId, pass, step }), query }));
    if (!place) throw new Error(`No ${direction > 0 ? 'later' : 'earlier'} step touches the selection.`);
    goToStep(place.pass, place.step);
  };

  const playOn = useEffectEvent(() => {
    const next = neighbourOf(step, 1);
    if (next) goToStep(pass, next);
    else setPlayedPass(undefined);
  });
  const prefetch = useEffectEvent(() => lookAheadFrom(step, heading));
  useEffect(() => {
    if (!isShown || step === undefined) return undefined;
    keepStepsOpen();
    prefetch();
    const timer = isPlaying ? setTimeout(playOn, PLAY_MILLISECONDS) : undefined;
    return () => clearTimeout(timer);
  }, [isShown, isPlaying, wanted, step]);

  const index = bisectLeft(numbers, step ?? 0);
  return {
    filter,
    setFilter,
    numbers,
    index: numbers[index] === step ? index : -1,
    isPlaying,
    togglePlaying: () => {
      setPlayedPass(isPlaying || numbers.length === 0 ? undefined : pass);
      setHeading(1);
      if (!isPlaying && numbers.length > 0) goToStep(pass, neighbourOf(step, 1) ?? numbers[0]);
    },
    goToIndex: (target) => {
      if (numbers.length > 0) goToStep(pass, numbers[Math.max(0, Math.min(numbers.length - 1, target))]);
    },
    move,
    goToTouch: (direction) =>
      void goToTouch(direction).catch((error: unknown) => {
        keepStepsOpen();
        setRefusal({ wanted, message: (error as Error).message });
      }),
    message: refusal?.wanted === wanted ? refusal.message : undefined,
  };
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
