import { InputError } from '../../core/base/errors';
import type { LoadedScene } from '../../core/exec/scenes';
import { namingFile } from '../platform/file-errors';
import { unpack } from '../store/history/chunks';
import type { KeptScene } from '../store/history/session';
import { SceneFiles, type ReadFile } from './files';
import { loadScene } from './load';
import { parseScene, type Scene } from './schema';

/** It reads only what a session holds, whatever path a scene names. */
export function keptReader<File>(
  files: ReadonlyMap<string, File>,
  read: (file: File) => Uint8Array | Promise<Uint8Array>,
): ReadFile {
  return (path) =>
    namingFile(path, () => {
      if (!files.has(path)) throw new InputError('the session holds no such file');
      return read(files.get(path)!);
    });
}

export function loadDescription(
  description: string,
  files: SceneFiles,
): Promise<{ scene: Scene; loaded: LoadedScene }> {
  return namingFile('the scene', async () => {
    const scene = parseScene(Buffer.from(description));
    return { scene, loaded: await loadScene(scene, files) };
  });
}

/** For work that has a whole recording, and no history. */
export function loadKept({ description, files }: KeptScene): Promise<{ scene: Scene; loaded: LoadedScene }> {
  return loadDescription(description, new SceneFiles(keptReader(files, unpack)));
}
