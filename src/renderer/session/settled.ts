import { useEffect, useState } from 'react';
import { queryClient } from '../platform/client';
import type { Moment } from '../platform/queries';

/** Longer than the pause between two quick taps of a key. */
const SETTLE_MILLISECONDS = 500;

/**
 * Whether to ask a question that takes a while: the moment has been on screen for long enough, and the same question
 * about an earlier one has been answered.
 */
export function useIsSettled(question: string, moment: Moment, { waitsAtFirst = false } = {}): boolean {
  const [settled, setSettled] = useState(waitsAtFirst ? undefined : moment);
  useEffect(() => {
    let isShown = true;
    const timer = setTimeout(() => {
      const earlier = queryClient.getQueryCache().findAll({ queryKey: [question], fetchStatus: 'fetching' });
      void Promise.allSettled(earlier.map(({ promise }) => promise!)).then(() => isShown && setSettled(moment));
    }, SETTLE_MILLISECONDS);
    return () => {
      isShown = false;
      clearTimeout(timer);
    };
  }, [question, moment]);
  return settled === moment;
}
