import { keepPreviousData, queryOptions } from '@tanstack/react-query';
import type { Page, SessionQuery, ShaderSummary } from '../../../main/store/history/catalogue';
import type { SessionSummary } from '../../../main/store/history/session';
import { api, bodyOf, queryClient } from '../../platform/client';
import { sessionsQuery } from '../../platform/queries';

/** The command line records into the same history, so nothing here is taken as fresh. */
const LIVE = { staleTime: 0 };
const KEY = 'history';

type Options<Data> = ReturnType<typeof queryOptions<Data>>;

export function idsQuery({ search, shader, sort, order }: SessionQuery): Options<number[]> {
  const query = { search, shader: shader?.toString(), sort, order };
  return queryOptions<number[]>({
    queryKey: [KEY, 'ids', query],
    queryFn: () => bodyOf(api.history.ids.$get({ query })),
    placeholderData: keepPreviousData,
    ...LIVE,
  });
}

export function rowsQuery(ids: readonly number[]): Options<Page<SessionSummary>> {
  const query = { ids: ids.join(), limit: String(ids.length) };
  return queryOptions<Page<SessionSummary>>({
    queryKey: [KEY, 'rows', query],
    queryFn: () => bodyOf(api.history.$get({ query })),
    enabled: ids.length > 0,
    placeholderData: keepPreviousData,
    ...LIVE,
  });
}

export function shadersQuery(search: string): Options<ShaderSummary[]> {
  return queryOptions<ShaderSummary[]>({
    queryKey: [KEY, 'shaders', search],
    queryFn: () => bodyOf(api.history.shaders.$get({ query: { search } })),
    placeholderData: keepPreviousData,
    ...LIVE,
  });
}

export function runsQuery(shader: number): Options<SessionSummary[]> {
  return queryOptions<SessionSummary[]>({
    queryKey: [KEY, 'runs', shader],
    queryFn: () => bodyOf(api.history.runs.$get({ query: { shader: String(shader) } })),
    placeholderData: keepPreviousData,
    ...LIVE,
  });
}

export const tagsQuery = queryOptions<string[]>({
  queryKey: [KEY, 'tags'],
  queryFn: () => bodyOf(api.history.tags.$get()),
});

export async function refreshHistory(): Promise<void> {
  await Promise.all([queryClient.invalidateQueries({ queryKey: [KEY] }), queryClient.invalidateQueries(sessionsQuery)]);
}
