import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { useEffect, useMemo, useState } from 'react';
import type { Edit } from '../../../main/features/scene/edits';
import type { SceneModel } from '../../../main/features/scene/models';
import { api, bodyOf } from '../../platform/client';
import { sceneChanged, sceneFormOf, useSceneRevision } from '../../session/scene';
import { useSession } from '../../session/store';

export const scenes = api.scene[':id'];

/** Each resolves once the editor shows its result. */
interface SceneActions {
  readonly edit: (edit: Edit) => Promise<void>;
  readonly bind: (name: string, files: File[]) => Promise<void>;
  readonly setStage: (stage: 'vertex' | 'fragment', files: File[]) => Promise<void>;
  readonly setMesh: (files: File[]) => Promise<void>;
  readonly load: (files: File[]) => Promise<void>;
  readonly undo: () => Promise<void>;
  readonly clear: () => Promise<void>;
}

export function useSceneModel(): UseQueryResult<SceneModel> {
  const id = useSession((state) => state.session.id);
  const revision = useSceneRevision(id);
  const query = useQuery<SceneModel>({
    queryKey: ['scene', id],
    queryFn: () => bodyOf(scenes.$get({ param: { id: String(id) } })),
    staleTime: 0,
  });
  const { refetch } = query;
  // The debugger, or another window, may have changed it.
  useEffect(() => void refetch({ cancelRefetch: false }), [revision, refetch]);
  return query;
}

export function useSceneActions(): SceneActions {
  const id = useSession((state) => state.session.id);
  return useMemo(() => {
    const param = { id: String(id) };
    const send = async (request: Parameters<typeof bodyOf>[0]): Promise<void> => {
      await bodyOf(request);
      await sceneChanged(id);
    };
    return {
      edit: (json) => send(scenes.edits.$post({ param, json })),
      bind: (name, files) => send(scenes.bindings.$post({ param, form: { name, 'files[]': files } })),
      setStage: (stage, files) => send(scenes.stage.$post({ param, form: { stage, 'files[]': files } })),
      setMesh: (files) => send(scenes.mesh.$post({ param, form: { 'files[]': files } })),
      load: (files) => send(scenes.file.$post({ param, form: sceneFormOf(files) })),
      undo: () => send(scenes.undo.$post({ param })),
      clear: () => send(scenes.$delete({ param })),
    };
  }, [id]);
}

interface Attempt {
  readonly isBusy: boolean;
  readonly error: string | undefined;
  /** Resolves to whether it succeeded. */
  readonly attempt: (work: () => Promise<void>) => Promise<boolean>;
  readonly dismiss: () => void;
}

/** For a control that shows its own failure. */
export function useAttempt(): Attempt {
  const [{ isBusy, error }, setState] = useState<{ isBusy: boolean; error?: string }>({ isBusy: false });
  const attempt: Attempt['attempt'] = async (work) => {
    setState({ isBusy: true });
    try {
      await work();
      setState({ isBusy: false });
      return true;
    } catch (cause) {
      setState({ isBusy: false, error: (cause as Error).message });
      return false;
    }
  };
  return { isBusy, error, attempt, dismiss: () => setState({ isBusy: false }) };
}
