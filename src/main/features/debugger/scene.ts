import type { ViewServices } from '../../sessions/view-server';
import type { SceneInput } from './work';

export const NO_SCENE: SceneInput = { input: {}, named: [] };

/** Without a scene, the session's input need not be one that can run. */
export async function sceneInputOf({ history, scenes }: ViewServices, id: number, entry?: string): Promise<SceneInput> {
  if (!history.scenes.revision(id)) return NO_SCENE;
  const { input, named } = await scenes.bind(id, entry);
  return { input, named };
}
