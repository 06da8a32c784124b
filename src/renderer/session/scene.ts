import { queryOptions, useQuery, type UseQueryOptions } from '@tanstack/react-query';
import { api, bodyOf, queryClient } from '../platform/client';

/** Another window may edit the scene, so this is asked again when the page gets the focus. */
function revisionQuery(sessionId: number): UseQueryOptions<string> {
  return queryOptions<string>({
    queryKey: ['scene revision', sessionId],
    queryFn: async () => (await bodyOf(api.scene[':id'].revision.$get({ param: { id: String(sessionId) } }))).revision,
    staleTime: 0,
  });
}

/**
 * It changes with any part of a session's scene, so it belongs in the key of all that is computed from one. It is empty
 * for a session without a scene, and undefined until it is known.
 */
export function useSceneRevision(sessionId: number): string | undefined {
  return useQuery(revisionQuery(sessionId)).data;
}

/** For whoever has changed a scene. */
export function sceneChanged(sessionId: number): Promise<void> {
  return queryClient.invalidateQueries({ queryKey: revisionQuery(sessionId).queryKey });
}

/** Only the desktop can tell the path of a file, by which a scene finds those beside it. */
export function sceneFormOf(files: File[]): { path: string } | { 'files[]': File[] } {
  const path = files.length === 1 ? window.spirscope?.pathForFile(files[0]) : undefined;
  return path ? { path } : { 'files[]': files };
}
