import { InputError } from '../../../core/base/errors';
import type { Pixel } from '../../../core/tools/debugger/setup';
import { sessionPlan } from '../../pictures/session-plan';
import { findPixelInvocation } from '../../pictures/tasks';
import type { ViewServices } from '../../sessions/view-server';
import type { SceneInput } from './work';

export const NO_SCENE: SceneInput = { input: {}, named: [] };

/** Without a scene, the session's input need not be one that can run. */
export async function sceneInputOf({ history, scenes }: ViewServices, id: number, entry?: string): Promise<SceneInput> {
  if (!history.scenes.revision(id)) return NO_SCENE;
  const { input, named } = await scenes.bind(id, entry);
  return { input, named };
}

/** What made a pixel in the picture of one of the session's modules, and which of its invocations is the pixel's. */
export async function pixelInputOf(
  { scenes, jobs }: ViewServices,
  { sessionId, words, pixel }: { sessionId: number; words: Uint32Array; pixel: Pixel },
  signal: AbortSignal,
): Promise<{ scene: SceneInput; lane: number }> {
  const plan = await sessionPlan(scenes, sessionId);
  const found = await jobs.run(findPixelInvocation, { words, plan, ...pixel }, { signal });
  if (!found) throw new InputError(`nothing was drawn at pixel ${pixel.x}, ${pixel.y}`);
  return { scene: { input: found.input, named: [] }, lane: found.lane };
}
