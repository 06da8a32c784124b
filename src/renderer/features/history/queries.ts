import { keepPreviousData, queryOptions, type UseQueryOptions } from '@tanstack/react-query';
import type { Page, SessionQuery, ShaderSummary } from '../../../main/store/history/catalogue';
import type { SessionSummary } from '../../../main/store/history/session';
import { api, bodyOf, queryClient } from '../../platform/client';
import { refreshFolderRuns } from '../../platform/folder-runs';
import { sessionsQuery } from '../../platform/queries';

const KEY = 'history';

/** The command line records into the same history, so nothing here is taken as fresh. */
function live<Data>(name: string, subject: unknown, queryFn: () => Promise<Data>): UseQueryOptions<Data> {
  return queryOptions<Data>({
    queryKey: [KEY, name, subject],
    queryFn,
    placeholderData: keepPreviousData,
    staleTime: 0,
  });
}

export function idsQuery({ search, shader, sort, order, deleted }: SessionQuery): UseQueryOptions<number[]> {
  const query = { search, shader: shader?.toString(), sort, order, deleted: deleted ? 'true' : undefined };
  return {
    ...live<number[]>(deleted ? 'deleted ids' : 'ids', query, () => bodyOf(api.history.ids.$get({ query }))),
    // The one list must not stand in for the other, since the same key deletes in one and purges in the other.
    placeholderData: (ids, earlier) =>
      (earlier?.queryKey[1] === 'deleted ids') === Boolean(deleted) ? ids : undefined,
  };
}

export function rowsQuery(ids: readonly number[], deleted = false): UseQueryOptions<Page<SessionSummary>> {
  const query = { ids: ids.join(), limit: String(ids.length), deleted: String(deleted) };
  return {
    ...live<Page<SessionSummary>>('rows', query, () => bodyOf(api.history.$get({ query }))),
    enabled: ids.length > 0,
  };
}

export function shadersQuery(search: string): UseQueryOptions<ShaderSummary[]> {
  return live('shaders', search, () => bodyOf(api.history.shaders.$get({ query: { search } })));
}

export function runsQuery(shader: number): UseQueryOptions<SessionSummary[]> {
  return live('runs', shader, () => bodyOf(api.history.runs.$get({ query: { shader: String(shader) } })));
}

export const tagsQuery = queryOptions<string[]>({
  queryKey: [KEY, 'tags'],
  queryFn: () => bodyOf(api.history.tags.$get()),
});

export async function refreshHistory(): Promise<void> {
  await Promise.all([
    queryClient.invalidateQueries({ queryKey: [KEY] }),
    queryClient.invalidateQueries(sessionsQuery),
    refreshFolderRuns(),
  ]);
}
