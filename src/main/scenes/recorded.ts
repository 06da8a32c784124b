import { basename, resolve } from 'node:path';
import { UsageError } from '../../core/base/errors';
import { isSceneName } from '../../core/base/scene-file';
import { checkOneStdin, inputName } from '../platform/io';
import { readModuleInput } from '../sources/input';
import type { ProjectSettings } from '../sources/variant';
import type { Input } from '../toolchains/compilers/compile';
import type { DebugInfo } from '../toolchains/compilers/run-compiler';
import type { SceneWithShader } from './keep';
import type { SceneOptions } from './options';

export interface ShaderAndScene extends Partial<Pick<SceneWithShader, 'scene'>> {
  readonly shader: Input;
  readonly settings: ProjectSettings;
}

/** What a command records a session from. `path` is a shader, or a scene that names one. */
export async function readShaderAndScene(
  path: string,
  options: SceneOptions,
  debugInfo: DebugInfo,
): Promise<ShaderAndScene> {
  const { input, bind, set } = options;
  if (isSceneName(path)) {
    if (input !== undefined) throw new UsageError(`${path} is a scene already, so --input cannot give another`);
    return { ...(await (await import('./keep')).keepSceneFrom({ source: { ...options, path } })), settings: {} };
  }
  checkOneStdin(path, input);
  const {
    bytes,
    compilation,
    path: file,
    ...settings
  } = await readModuleInput(path, options, { debugInfo, hasSettings: true, isRecorded: true });
  const shader = { fileName: basename(file ?? inputName(path)), filePath: file && resolve(file), bytes, compilation };
  if (!(input ?? bind ?? set)) return { shader, settings };
  const source = { ...options, path: input };
  return { shader, settings, scene: (await (await import('./keep')).keepSceneFrom({ source, module: bytes })).scene };
}
