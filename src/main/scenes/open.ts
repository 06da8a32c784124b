import { dirname, relative, resolve } from 'node:path';
import { InputError } from '../../core/base/errors';
import { ARCHIVE_FILE } from '../../core/base/scene-file';
import type { LoadedScene } from '../../core/exec/scenes';
import { parseValue } from '../../core/exec/scenes/value-text';
import { namingFile } from '../platform/file-errors';
import { inputName, isStdin, withInput } from '../platform/io';
import { outputGuard } from '../platform/output-guard';
import { statsOf } from '../platform/outputs/places';
import { normalPath, SceneFiles } from './files';
import { compilingReader, withStagesApart } from './compiled-stages';
import { loadScene } from './load';
import type { SceneOptions } from './options';
import { isPlainInput, parseScene, type Scene } from './schema';

export interface OpenedScene {
  /** With what the options add. */
  readonly scene: Scene;
  readonly loaded: LoadedScene;
  /** What its paths are relative to. */
  readonly folder: string;
  /** By those paths. */
  readonly contents: ReadonlyMap<string, Uint8Array>;
}

/** An entry that is given again moves to the end, where it lies over the others. */
function withEntry<Value>(
  record: Record<string, Value> | undefined,
  name: string,
  value: Value,
): Record<string, Value> {
  return Object.fromEntries([...Object.entries(record ?? {}).filter(([other]) => other !== name), [name, value]]);
}

function withOptions(given: Scene, folder: string, options: SceneOptions): Scene {
  const scene = { ...given };
  // An object lists a key that is a number first, where it would lose to the constant's name.
  for (const [name, text] of options.set ?? [])
    scene.set = withEntry(scene.set, name.replace(/^\d+$/, 'spec id $&'), parseValue(name, text));
  for (const [name, path] of options.bind ?? []) {
    const [older, file] = [scene.bind?.[name], normalPath(relative(folder, resolve(path)))];
    const kept = typeof older === 'object' && { srgb: older.srgb, sampler: older.sampler };
    scene.bind = withEntry(scene.bind, name, kept ? { ...kept, file } : file);
  }
  return scene;
}

/** A module that the user names takes the place of `shader`, which can then serve only as the other stage of a draw. */
export function forOwnModule(scene: Scene): Scene {
  return scene.vertex || scene.fragment ? scene : { ...scene, shader: undefined };
}

/** The scene that a command's options describe, which may be empty. `hasModule` if the command names a module. */
export async function openScene(options: SceneOptions, { hasModule = true } = {}): Promise<OpenedScene> {
  const { input } = options;
  const isFile = input !== undefined && !isStdin(input);
  const folder = resolve(isFile ? dirname(input) : '.');
  if (isFile && ARCHIVE_FILE.test(input))
    throw new InputError(`${input} is an archive: unpack it, and name the scene in it`);
  const given = input === undefined ? {} : await withInput(input, parseScene);
  // What --save-input writes has no names, so it would not do in the place of a scene.
  if (isFile && !isPlainInput(given)) outputGuard().noteInput(statsOf(input), { isKept: true });
  const scene = withOptions(withStagesApart(hasModule ? forOwnModule(given) : given), folder, options);
  const files = new SceneFiles(compilingReader(scene, folder, options));
  const load = (): Promise<LoadedScene> => loadScene(scene, files);
  const loaded = await (input === undefined ? load() : namingFile(inputName(input), load));
  return { scene, loaded, folder, contents: files.contents };
}
