// Makes a scene ready to be kept with a session.
import { basename, resolve } from 'node:path';
import { InputError, UsageError } from '../../core/base/errors';
import { ARCHIVE_FILE } from '../../core/base/scene-file';
import { readRunnable } from '../../core/exec';
import { bindStages, moduleOf } from '../../core/exec/scenes';
import type { Module } from '../../core/ir/module';
import { namingFile } from '../platform/file-errors';
import { readRegularFile } from '../platform/files';
import { statsOf } from '../platform/outputs/places';
import { pack } from '../store/history/chunks';
import { checkSceneSize, MAX_BUNDLE_BYTES } from '../store/history/scenes';
import type { KeptScene } from '../store/history/session';
import { openBundle, type NamedBytes } from './bundle';
import { normalPath } from './files';
import { openScene, type OpenedScene } from './open';
import type { SceneOptions } from './options';
import { pathsIn, relocated } from './relocate';
import type { Scene } from './schema';

/** A scene file or an archive on this machine, or what the page has sent. */
export type SceneSource =
  (Omit<SceneOptions, 'input'> & { readonly path?: string }) | { readonly files: readonly NamedBytes[] };

export interface SceneWithShader {
  readonly scene: KeptScene;
  /** What the session is recorded from. */
  readonly shader: { readonly fileName: string; readonly filePath?: string; readonly bytes: Uint8Array };
}

/** The session's input takes the place of `shader`, which stays only if it is the other stage. */
function withoutShader({ scene, loaded }: Omit<OpenedScene, 'folder'>, ir: Module): Scene {
  const { shader, ...rest } = scene;
  const { input, other } = bindStages(loaded, ir);
  if (shader === undefined || other?.ir !== moduleOf(loaded.shader!)) return rest;
  const stage = { shader, entry: other.input.entry };
  return { ...rest, entry: input.entry, ...(scene.vertex ? { fragment: stage } : { vertex: stage }) };
}

/** A name that does not fit the module is an InputError. */
function keepScene(opened: Omit<OpenedScene, 'folder'>, ir: Module): KeptScene {
  const own = withoutShader(opened, ir);
  const [shader, contents] = [normalPath(opened.scene.shader ?? ''), new Map(opened.contents)];
  if (!pathsIn(own).has(shader)) contents.delete(shader);
  const { scene, contents: moved } = relocated({ ...own, $schema: undefined }, contents);
  const description = JSON.stringify(scene);
  checkSceneSize(
    description,
    Array.from(moved.values(), ({ length }) => ({ size: length })),
  );
  return { description, files: new Map(Array.from(moved, ([path, bytes]) => [path, pack(bytes)])) };
}

async function open(
  source: SceneSource,
  hasModule: boolean,
): Promise<Omit<OpenedScene, 'folder'> & { folder?: string }> {
  if ('files' in source) return openBundle(source.files, { hasModule });
  const { path = '', bind, set } = source;
  if (!ARCHIVE_FILE.test(path)) return openScene({ ...source, input: source.path }, { hasModule });
  if (bind ?? set) throw new UsageError(`${path} is an archive: unpack it for --bind and --set`);
  return openBundle([{ name: path, bytes: await readRegularFile(path, MAX_BUNDLE_BYTES) }], { hasModule });
}

/** Without `module`, the scene must name its shader. */
export async function keepSceneFrom({
  source,
  module,
}: {
  source: SceneSource;
  module?: Uint8Array;
}): Promise<SceneWithShader> {
  const { folder, ...opened } = await open(source, module !== undefined);
  return namingFile(('files' in source ? undefined : source.path) ?? 'the scene', () => {
    const { shader, fragment, vertex } = opened.loaded;
    const named = module ? undefined : (shader ?? fragment ?? vertex);
    const [path, bytes] = [normalPath(named?.file ?? ''), module ?? named?.module];
    if (!bytes) throw new InputError('it names no "shader", so it serves only a module that is given with it');
    const place = named && folder !== undefined ? resolve(folder, path) : undefined;
    // A file that was compiled does not hold the session's input.
    const filePath = place !== undefined && statsOf(place)?.size === BigInt(bytes.length) ? place : undefined;
    return {
      scene: keepScene(opened, readRunnable(bytes).ir),
      shader: { fileName: basename(path), filePath, bytes: new Uint8Array(bytes) },
    };
  });
}
