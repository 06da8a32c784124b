// Takes a scene file, or an input that was saved with its files, into a session.
import { isDeepStrictEqual } from 'node:util';
import type { PlainInput } from '../../../core/exec';
import { writeBinary } from '../../../core/spirv/binary';
import { normalPath } from '../../scenes/files';
import type { SceneSource } from '../../scenes/keep';
import { freePath, withPaths } from '../../scenes/relocate';
import { bindingsByPlace } from '../../scenes/saved-input';
import { parseScene } from '../../scenes/schema';
import * as tasks from '../../scenes/tasks';
import type { ViewServices } from '../../sessions/view-server';
import type { KeptScene } from '../../store/history/session';
import type { SceneEditor } from './editor';

export interface LoadedInput {
  readonly input: PlainInput;
  /** Whether the session's scene had to change for it. */
  readonly changesScene: boolean;
}

export async function readSceneFor(
  { history, jobs }: ViewServices,
  id: number,
  source: SceneSource,
): Promise<KeptScene> {
  const module = writeBinary(history.snapshot(id, 0).words);
  return (await jobs.run(tasks.keepSceneFrom, { source, module })).scene;
}

/** A saved input changes only what the scene binds, and only if that differs. Any other scene takes its place. */
export async function loadInput(
  services: ViewServices,
  editor: SceneEditor,
  id: number,
  source: SceneSource,
): Promise<LoadedInput> {
  const { history, scenes, jobs } = services;
  const kept = await readSceneFor(services, id, source);
  const { seed, entry, invocations, values, bind, ...rest } = parseScene(Buffer.from(kept.description));
  if (Object.keys(rest).length > 0) {
    await editor.replace(id, kept);
    return { input: {}, changesScene: true };
  }
  const input = { seed, entry, invocations, values };
  const [current, held] = [await scenes.bindLeniently(id), history.scenes.outline(id)?.files];
  const [wanted, present] = [
    withPaths({ bind }, (path) => kept.files.get(path)?.hash),
    withPaths({ bind: bindingsByPlace(current.scene, current) }, (path) => held?.get(path)?.hash),
  ];
  if (isDeepStrictEqual(wanted, present)) return { input, changesScene: false };

  const [moves, files] = [new Map<string, string>(), new Map<string, Uint8Array>()];
  for (const [path, chunk] of kept.files) {
    moves.set(path, freePath(path, [...(held?.keys() ?? []), ...moves.values()]));
    files.set(moves.get(path)!, await jobs.run(tasks.unpackSceneFile, chunk));
  }
  const moved = withPaths({ bind }, (path) => moves.get(normalPath(path)));
  await editor.change(id, ({ scene }) => ({ scene: { ...scene, ...moved }, files }));
  return { input, changesScene: true };
}
