import { basename, resolve } from 'node:path';
import { UsageError } from '../../core/base/errors';
import { isSceneName } from '../../core/base/scene-file';
import { checkOneStdin, inputName, isStdin, withInput } from '../platform/io';
import type { SceneWithShader } from './keep';
import type { SceneOptions } from './options';

/** What a command records a session from. `path` is a shader, or a scene that names one. */
export async function readShaderAndScene(
  path: string,
  options: SceneOptions = {},
): Promise<Pick<SceneWithShader, 'shader'> & Partial<SceneWithShader>> {
  const { input, bind, set } = options;
  if (isSceneName(path)) {
    if (input !== undefined) throw new UsageError(`${path} is a scene already, so --input cannot give another`);
    return (await import('./keep')).keepSceneFrom({ source: { path, bind, set } });
  }
  checkOneStdin(path, input);
  const fileName = basename(inputName(path));
  const shader = await withInput(path, (bytes) => ({
    fileName,
    filePath: isStdin(path) ? undefined : resolve(path),
    bytes,
  }));
  if (!(input ?? bind ?? set)) return { shader };
  const source = { path: input, bind, set };
  return { shader, scene: (await (await import('./keep')).keepSceneFrom({ source, module: shader.bytes })).scene };
}
