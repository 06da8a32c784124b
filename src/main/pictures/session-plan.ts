import type { LoadedScene } from '../../core/exec/scenes';
import type { Module } from '../../core/ir/module';
import { planPicture, type PicturePlan } from '../../core/tools/picture';
import { cached } from '../platform/cached';
import type { SessionScenes } from '../scenes/session-scenes';

const plans = new WeakMap<LoadedScene, WeakMap<Module, PicturePlan>>();

/** It serves every pass of the session. The scene may be that of another. */
export async function sessionPlan(scenes: SessionScenes, id: number, sceneId = id): Promise<PicturePlan> {
  const { loaded } = await scenes.load(sceneId);
  const ir = scenes.moduleOf(id);
  const byModule = cached(plans, loaded, () => new WeakMap<Module, PicturePlan>());
  return cached(byModule, ir, () => planPicture(loaded, ir));
}
