// A scene with its files at hand: in an archive, or as the page sends them.
import { posix } from 'node:path';
import { unzipSync, zipSync } from 'fflate';
import { InputError } from '../../core/base/errors';
import { MAX_INPUT_BYTES } from '../../core/base/limits';
import { ARCHIVE_FILE } from '../../core/base/scene-file';
import { namingFile } from '../platform/file-errors';
import { checkSceneSize, MAX_KEPT_BYTES } from '../store/history/scenes';
import { normalPath, SceneFiles } from './files';
import { loadScene } from './load';
import { forOwnModule, type OpenedScene } from './open';
import { SCENE_NAME } from './relocate';
import { parseScene, sceneToJson, type Scene } from './schema';

export interface NamedBytes {
  readonly name: string;
  readonly bytes: Uint8Array;
}

export function uploadedFiles(given: readonly File[]): Promise<NamedBytes[]> {
  const large = given.find(({ name, size }) => size > MAX_INPUT_BYTES && !ARCHIVE_FILE.test(name));
  if (large) throw new InputError(`${large.name}: the file is over the limit of ${MAX_INPUT_BYTES >> 20} MB`);
  return Promise.all(given.map(async (file) => ({ name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) })));
}

function unzipped(bytes: Uint8Array): NamedBytes[] {
  const sizes: { size: number }[] = [];
  let total = 0;
  try {
    const entries = unzipSync(bytes, {
      filter: ({ name, originalSize: size }) => {
        if (name.endsWith('/') || name.startsWith('__MACOSX/')) return false;
        if (size > MAX_INPUT_BYTES) throw new InputError(`${name} is over the limit of ${MAX_INPUT_BYTES >> 20} MB`);
        sizes.push({ size });
        if ((total += size) > MAX_KEPT_BYTES) checkSceneSize('', sizes);
        return true;
      },
    });
    return Object.entries(entries).map(([name, content]) => ({ name, bytes: content }));
  } catch (cause) {
    throw cause instanceof InputError ? cause : new InputError('not a zip archive, or a damaged one', { cause });
  }
}

function sceneAmong(paths: readonly string[]): string {
  const all = paths.filter((path) => /\.json$/i.test(path));
  const usual = all.filter((path) => posix.basename(path) === SCENE_NAME);
  const found = usual.length > 0 ? usual : all;
  if (found.length === 1) return found[0];
  throw new InputError(
    found.length > 0 ? `${found.join(' and ')} could each be the scene` : 'no .json file holds a scene',
  );
}

/** It reads nothing but these files, which may be one archive. */
export async function openBundle(
  given: readonly NamedBytes[],
  { hasModule = true } = {},
): Promise<Omit<OpenedScene, 'folder'>> {
  const isArchive = given.length === 1 && ARCHIVE_FILE.test(given[0].name);
  const entries = isArchive ? await namingFile(given[0].name, () => unzipped(given[0].bytes)) : given;
  const byPath = new Map(entries.map(({ name, bytes }) => [normalPath(name), bytes]));
  const place = sceneAmong([...byPath.keys()]);
  const asked = new Map<string, string>();
  const read = (path: string): Uint8Array => {
    // Files that are chosen one by one come without their folders.
    const name = isArchive ? undefined : posix.basename(path);
    const exact = byPath.get(posix.join(posix.dirname(place), path));
    if (exact) return exact;
    const rival = name && asked.get(name);
    if (rival) throw new InputError(`${rival} and ${path} have the same name: choose an archive of their folder`);
    if (!name || !byPath.has(name))
      throw new InputError(
        `${path} did not come with it: choose the scene together with its files, or an archive of them`,
      );
    asked.set(name, path);
    return byPath.get(name)!;
  };
  return namingFile(place, async () => {
    const parsed = parseScene(byPath.get(place)!);
    const [scene, files] = [
      hasModule ? forOwnModule(parsed) : parsed,
      new SceneFiles(async (path) => Promise.resolve(read(path))),
    ];
    return { scene, loaded: await loadScene(scene, files), contents: files.contents };
  });
}

/** The paths must be plain. */
export function zipScene(scene: Scene, contents: ReadonlyMap<string, Uint8Array>): Uint8Array {
  return zipSync({ ...Object.fromEntries(contents), [SCENE_NAME]: Buffer.from(sceneToJson(scene)) }, { level: 1 });
}
