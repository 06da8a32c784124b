import { queryOptions, useSuspenseQuery, type UseQueryOptions } from '@tanstack/react-query';
import type { Setup } from '../../main/features/record/setup';
import type { Session, SessionSummary } from '../../main/store/history/session';
import { api, bodyOf } from './client';

export const setupQuery = queryOptions<Setup>({
  queryKey: ['setup'],
  queryFn: () => bodyOf(api.setup.$get()),
  gcTime: Infinity,
});

/** The latest sessions. The command line records into the same history, so this list is never taken as fresh. */
export const sessionsQuery = queryOptions<readonly SessionSummary[]>({
  queryKey: ['sessions'],
  queryFn: async () => (await bodyOf(api.history.$get({ query: { limit: '200' } }))).rows,
  staleTime: 0,
});

export function useSetup(): Setup {
  return useSuspenseQuery(setupQuery).data;
}

/** A point in a session: the module after one pass, or after one of its steps. Pass 0 is the input. */
export interface Moment {
  readonly sessionId: number;
  readonly pass: number;
  /** From 1. Without it, the views show what the whole pass changed. */
  readonly step?: number;
  /** Session A, to which this one is B. `pass` then counts their aligned passes, and the views show how B differs. */
  readonly against?: number;
}

export const views = api.sessions[':id'].passes[':pass'];

/** What only a moment of two sessions has. */
export const pairViews = api.compare[':id'].passes[':pass'];

/** The path parameters of every route in `views` and `pairViews`. */
export function paramOf({ sessionId, pass, step, against }: Moment): { id: string; pass: string } {
  const id = against === undefined ? String(sessionId) : `${against}-${sessionId}`;
  return { id, pass: step === undefined ? String(pass) : `${pass}.${step}` };
}

export function isSameMoment(a: Omit<Moment, 'sessionId'>, b: Omit<Moment, 'sessionId'>): boolean {
  return a.pass === b.pass && a.step === b.step;
}

export function sessionTitle({ name, fileName }: SessionSummary): string {
  return name || fileName;
}

interface ViewRoute<Query, Body> {
  readonly $get: (request: { param: ReturnType<typeof paramOf>; query: Query }) => Parameters<typeof bodyOf<Body>>[0];
}

/** Asks a route of `views` or `pairViews` about a moment. */
export function viewQuery<Query, Body>(
  name: string,
  route: ViewRoute<Query, Body>,
  moment: Moment,
  query: NoInfer<Query>,
): UseQueryOptions<Body> {
  return { queryKey: [name, moment, query], queryFn: () => bodyOf(route.$get({ param: paramOf(moment), query })) };
}

export function loadSession(id: number): Promise<Session> {
  return bodyOf(api.sessions[':id'].$get({ param: { id: String(id) } }));
}
