import { posix } from 'node:path';
import { InputError } from '../../core/base/errors';
import { InputSource } from '../../core/exec/resources/source';
import { moduleOf, type LoadedBinding, type LoadedScene, type LoadedStage } from '../../core/exec/scenes';
import { describeTexture } from '../../core/exec/scenes/images';
import { DEFAULT_SAMPLER, type Sampler } from '../../core/exec/textures/sampler';
import { allocateTexels, COMPONENTS, type Texture } from '../../core/exec/textures/texture';
import { checkShape } from '../images/texels/shape';
import { normalPath, type SceneFiles } from './files';
import { loadDraw } from './load-draw';
import type { Scene, SceneBinding, SceneSampler, SceneStage } from './schema';

/** By its name, since a buffer may start with any bytes. */
const IMAGE_FILE = /\.(png|jpe?g|exr|ktx2|dds)$/i;

function samplerOf({ filter, address = 'repeat', border, ...rest }: SceneSampler): Sampler {
  const [u, v = u, w = v] = [address].flat();
  return {
    ...DEFAULT_SAMPLER,
    ...(filter && { magFilter: filter, minFilter: filter, mipFilter: filter }),
    ...(border && { border: border as [number, number, number, number] }),
    ...rest,
    address: [u, v, w],
  };
}

async function loadLayers(paths: readonly string[], srgb: boolean | undefined, files: SceneFiles): Promise<Texture> {
  const parts: Texture[] = [];
  const describe = (texture: Texture): string =>
    `${describeTexture(texture)} ${texture.encoding} with ${texture.levels.length} levels`;
  for (const path of paths) {
    parts.push(await files.texture(path, srgb));
    const [first, last] = [describe(parts[0]), describe(parts.at(-1)!)];
    if (first !== last) throw new InputError(`layers must be alike, but ${paths[0]} is ${first} and ${path} ${last}`);
  }
  const levels = parts[0].levels.map(({ length, byteLength }, level) => {
    files.reserve({}, byteLength * parts.length);
    const texels = allocateTexels(parts[0].encoding, (length / COMPONENTS) * parts.length);
    parts.forEach((part, layer) => texels.set(part.levels[level], layer * length));
    return texels;
  });
  return { ...parts[0], layers: parts[0].layers * parts.length, levels };
}

async function loadBinding(given: string | SceneBinding, files: SceneFiles): Promise<LoadedBinding> {
  const { file = [], srgb, size, sampler }: SceneBinding = typeof given === 'string' ? { file: given } : given;
  const settings = sampler && { sampler: samplerOf(sampler) };
  if (size) {
    const [width, height = 1, layers = 1] = size;
    checkShape({ dimension: '2d', width, height, depth: 1, layers, encoding: 'float', levelCount: 1 });
    files.reserve({}, width * height * layers * COMPONENTS * Float32Array.BYTES_PER_ELEMENT);
    return { size, ...settings };
  }
  const paths = [file].flat();
  if (paths.length === 0) return { ...settings };
  if (paths.length > 1)
    return { file: 'the list of files', texture: await loadLayers(paths, srgb, files), ...settings };
  const [path, name] = [paths[0], posix.basename(normalPath(paths[0]))];
  if (IMAGE_FILE.test(path)) return { file: name, texture: await files.texture(path, srgb), ...settings };
  return { file: name, bytes: await files.bytes(path), ...settings };
}

async function loadStage({ shader: file, ...settings }: SceneStage, files: SceneFiles): Promise<LoadedStage> {
  const stage = { file, module: await files.bytes(file), ...settings };
  moduleOf(stage);
  return stage;
}

/** Reads and decodes every file of a scene. Afterwards `files.contents` holds them all. */
export async function loadScene(scene: Scene, files: SceneFiles): Promise<LoadedScene> {
  const { seed, entry, invocations, values, set, size, shader, vertex, fragment, dispatch } = scene;
  // It refuses a value that does not fit its type.
  new InputSource({ values });
  const bind: [string, LoadedBinding][] = [];
  for (const [name, given] of Object.entries(scene.bind ?? {})) bind.push([name, await loadBinding(given, files)]);
  return {
    ...{ seed, entry, invocations, values, set, size, dispatch },
    bind: Object.fromEntries(bind),
    shader: shader === undefined ? undefined : await loadStage({ shader, entry }, files),
    vertex: vertex && (await loadStage(vertex, files)),
    fragment: fragment && (await loadStage(fragment, files)),
    draw: scene.draw && (await loadDraw(scene.draw, files)),
  };
}
