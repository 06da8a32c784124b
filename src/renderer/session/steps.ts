import { useIsFetching, type Query, type UseQueryOptions } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import type { StepView } from '../../main/features/replay/models';
import { bodyOf } from '../platform/client';
import { isSameMoment, paramOf, views, type Moment } from '../platform/queries';
import { OVERSCAN, PAGE_ROWS, ROW_HEIGHT, storePages } from './lines';

const MAX_REACH = 500;
/** Longer than the pause between two quick taps of a key. */
const SETTLE_MILLISECONDS = 500;

/** It brings the lines around the step along, so that showing it takes no second request. */
export function stepQuery(moment: Moment): UseQueryOptions<StepView> {
  return {
    queryKey: ['step', moment],
    queryFn: async () => {
      const reach = Math.min(MAX_REACH, Math.ceil(innerHeight / ROW_HEIGHT) + OVERSCAN + PAGE_ROWS);
      const view = await bodyOf(views.step.$get({ param: paramOf(moment), query: { reach: String(reach) } }));
      storePages(moment, view.nearby.from, view.nearby.lines, view.overview.rowCount);
      return view;
    },
  };
}

/**
 * Whether to ask a question that takes a while: the moment has been on screen for long enough, and the same question
 * about an earlier one has been answered.
 */
export function useIsSettled(question: string, moment: Moment): boolean {
  // Its own request must not count, or one that fails would be switched off and on, and so repeated for ever.
  const isEarlier = ({ queryKey }: Query): boolean => !isSameMoment(queryKey[1] as Moment, moment);
  const isAsking = useIsFetching({ queryKey: [question], predicate: isEarlier }) > 0;
  const [settled, setSettled] = useState(moment);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(moment), SETTLE_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [moment]);
  return settled === moment && !isAsking;
}
