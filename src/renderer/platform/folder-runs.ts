import { keepPreviousData, queryOptions, useQuery, type UseQueryOptions } from '@tanstack/react-query';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { FolderRunProgress } from '../../main/folders/runner';
import type { FolderRunSummary } from '../../main/store/history/folder-run';
import { api, bodyOf, queryClient } from './client';
import { navigate } from './route';
import { useWork } from './work';

const KEY = 'folder-runs';
/** How often the page asks about a run that goes on. It holds no connection, so a reload changes nothing for the host. */
const POLLING_MILLISECONDS = { progress: 300, results: 2000, list: 1000 };

export const folderRuns = api['folder-runs'];

/** The form of a folder's analysis. `gpu` is empty for none. Until the user has chosen, it is that of the settings. */
export const useAnalysedFolder = create<{
  readonly folder: string;
  readonly gpu?: string;
  readonly baseline?: string;
}>()(persist(() => ({ folder: '' }), { name: 'analysed-folder' }));

/** Each kind has a screen of its name. */
export function folderRunAddress({ kind, id }: Pick<FolderRunSummary, 'kind' | 'id'>): string {
  return `#/${kind}/${id}`;
}

/** As the command line calls it. */
export function folderRunName(id: number): string {
  return `f${id}`;
}

export function folderNameOf({ folder }: FolderRunSummary): string {
  return folder.split(/[/\\]/).at(-1) || folder;
}

/** Newest first. The command line adds to the same history, so the list is never taken as fresh. */
export function folderRunsQuery(search = '', isDeleted = false): UseQueryOptions<FolderRunSummary[]> {
  const query = { search, isDeleted: String(isDeleted) };
  return {
    queryKey: [KEY, 'list', query],
    queryFn: () => bodyOf(folderRuns.$get({ query })),
    staleTime: 0,
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => state.data?.some(({ status }) => status === 'running') && POLLING_MILLISECONDS.list,
  };
}

export function refreshFolderRuns(): Promise<void> {
  return queryClient.invalidateQueries({ queryKey: [KEY] });
}

function progressQuery(id: number | undefined): UseQueryOptions<FolderRunProgress> {
  return queryOptions<FolderRunProgress>({
    queryKey: [KEY, 'progress', id],
    queryFn: () => bodyOf(folderRuns[':id'].$get({ param: { id: String(id) } })),
    enabled: id !== undefined,
    staleTime: 0,
    refetchInterval: ({ state: { data } }) =>
      (data?.status === 'running' || data?.unsaved !== undefined) && POLLING_MILLISECONDS.progress,
  });
}

/** What a run has measured so far. `variant` tells apart the ways to ask for it. */
export function resultsQuery<Results>(
  { id, createdAt, status, doneCount }: FolderRunSummary,
  variant: unknown,
  load: (param: { id: string }) => Promise<Results>,
): UseQueryOptions<Results> {
  return {
    queryKey: [KEY, 'results', id, createdAt, status, doneCount > 0, variant],
    queryFn: () => load({ id: String(id) }),
    placeholderData: keepPreviousData,
    refetchInterval: status === 'running' && POLLING_MILLISECONDS.results,
  };
}

export interface ShownRun {
  readonly run: FolderRunProgress | undefined;
  /** Why it cannot be shown, and why another could not start. */
  readonly readError: Error | null;
  readonly startError: Error | undefined;
  readonly isBusy: boolean;
  /** Goes to the new run's address. Does nothing while `isBusy`. */
  readonly start: (request: () => Parameters<typeof bodyOf<FolderRunProgress>>[0]) => void;
}

/** The run at a screen's address, and the way to start the next. */
export function useShownRun(id: number | undefined): ShownRun {
  const { data: run, error: readError } = useQuery(progressQuery(id));
  const starting = useWork(undefined);
  const isBusy = starting.status === 'running' || (run?.status === 'running' && run.steps !== undefined && !readError);
  const start: ShownRun['start'] = (request) => {
    if (isBusy) return;
    void starting.start(async () => {
      const started = await bodyOf(request());
      queryClient.setQueryData(progressQuery(started.id).queryKey, started);
      navigate(folderRunAddress(started));
    });
  };
  return { run, readError, startError: starting.error, isBusy, start };
}
