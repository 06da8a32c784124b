import { keepPreviousData, queryOptions, useQuery, type UseQueryOptions } from '@tanstack/react-query';
import type { Specialization } from '../../core/tools/specialize/choices';
import type { ConstantField } from '../../main/features/scene/models';
import { api, bodyOf, queryClient } from '../platform/client';
import { useSession } from './store';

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

interface SceneConstants {
  readonly fields: readonly ConstantField[];
  /** By ids. Undefined if the scene gives none. */
  readonly spec: Specialization | undefined;
  readonly isPending: boolean;
}

/** The specialization constants of the session on screen. A module that can have no scene has none. */
export function useSpecialization(isEnabled = true): SceneConstants {
  const id = useSession(({ moment }) => moment.sessionId);
  const { data: revision, isError } = useQuery({ ...revisionQuery(id), enabled: isEnabled });
  const { data, isPending } = useQuery({
    queryKey: ['scene constants', id, revision],
    queryFn: async () => ({ id, fields: await bodyOf(api.scene[':id'].constants.$get({ param: { id: String(id) } })) }),
    placeholderData: keepPreviousData,
    enabled: isEnabled && revision !== undefined,
  });
  const fields = data?.id === id ? data.fields : [];
  const given = fields.filter(({ isGiven }) => isGiven).map(({ specId, text }) => [specId, text] as const);
  return {
    fields,
    spec: given.length > 0 ? Object.fromEntries(given) : undefined,
    // Without a scene, no figure need wait.
    isPending: !isError && revision !== '' && (isPending || (data !== undefined && data.id !== id)),
  };
}

/** For whoever has changed a scene. A first request that is under way would otherwise count as the new answer. */
export async function sceneChanged(sessionId: number): Promise<void> {
  const queries = [['scene', sessionId], revisionQuery(sessionId).queryKey].map((queryKey) => ({ queryKey }));
  await Promise.all(queries.map((query) => queryClient.cancelQueries(query)));
  await Promise.all(queries.map((query) => queryClient.invalidateQueries(query)));
}

/** Only the desktop can tell the path of a file, by which a scene finds those beside it. */
export function sceneFormOf(files: File[]): { path: string } | { 'files[]': File[] } {
  const path = files.length === 1 ? window.spirscope?.pathForFile(files[0]) : undefined;
  return path ? { path } : { 'files[]': files };
}
