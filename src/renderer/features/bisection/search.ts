import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { BisectionEvent } from '../../../main/features/bisect/routes';
import type { Bisection, BisectProgress } from '../../../main/features/bisect/models';
import { ownEventsOf } from '../../platform/activities';
import { api, bodyOf, eventsOf, queryClient } from '../../platform/client';

export const bisections = api.bisections[':id'];

export interface Search {
  readonly bisection: Bisection | undefined;
  readonly error: Error | null;
  /** While it runs. */
  readonly progress: BisectProgress | undefined;
  readonly cancel: () => void;
  readonly restart: () => void;
}

const STARTING: BisectProgress = { text: 'Reading the session' };

/** Starts at once, unless the host still has the answer. Leaving the screen cancels it. */
export function useSearch(sessionId: number): Search {
  const [attempt, setAttempt] = useState(0);
  const [progress, setProgress] = useState(STARTING);
  const queryKey = ['bisection', sessionId, attempt];
  const { data, error, isFetching } = useQuery({
    queryKey,
    queryFn: async ({ signal }): Promise<Bisection> => {
      const param = { id: String(sessionId) };
      const kept = attempt === 0 && (await bodyOf(bisections.$get({ param })));
      if (kept) return kept;
      for await (const event of ownEventsOf(eventsOf<BisectionEvent>(bisections.$post({ param })), signal)) {
        if (event.type === 'progress') setProgress(event);
        if (event.type === 'bisected') return event.bisection;
      }
      throw new Error('SpirScope stopped before the search ended.');
    },
    gcTime: 0,
    refetchOnWindowFocus: false,
    refetchOnReconnect: false,
  });
  return {
    bisection: data,
    error,
    progress: isFetching ? progress : undefined,
    cancel: () => void queryClient.cancelQueries({ queryKey }),
    restart() {
      setProgress(STARTING);
      setAttempt(attempt + 1);
    },
  };
}
