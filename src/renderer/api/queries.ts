import { queryOptions, useSuspenseQuery } from '@tanstack/react-query';
import type { Setup } from '../../main/api/setup';
import type { SessionSummary } from '../../main/history/session';
import { api, bodyOf } from './client';

export const setupQuery = queryOptions<Setup>({
  queryKey: ['setup'],
  queryFn: () => bodyOf(api.setup.$get()),
  gcTime: Infinity,
});

/** The command line records into the same history, so this list is never taken as fresh. */
export const sessionsQuery = queryOptions<SessionSummary[]>({
  queryKey: ['sessions'],
  queryFn: () => bodyOf(api.sessions.$get()),
  staleTime: 0,
});

export function useSetup(): Setup {
  return useSuspenseQuery(setupQuery).data;
}

/** A point in a session: the module after one pass. Pass 0 is the input. */
export interface Moment {
  readonly sessionId: number;
  readonly pass: number;
}

export const views = api.sessions[':id'].passes[':pass'];

/** The path parameters of every route in `views`. */
export function paramOf({ sessionId, pass }: Moment): { id: string; pass: string } {
  return { id: String(sessionId), pass: String(pass) };
}
