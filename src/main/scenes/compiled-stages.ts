// Lets a scene on disk name source in the place of a module.
import { resolve } from 'node:path';
import { languageOfFile } from '../../core/analysis/source/languages';
import { isBinary } from '../../core/spirv/binary';
import { readModuleInput, splitLabel } from '../sources/input';
import type { SourceOptions } from '../sources/options';
import { nameOf } from '../sources/variant';
import { folderReader, normalPath, type ReadFile } from './files';
import type { Scene } from './schema';

/** A source file that holds both stages gives two modules, and so needs two names. */
export function withStagesApart(scene: Scene): Scene {
  const { vertex, fragment } = scene;
  if (!vertex?.entry || !fragment?.entry || vertex.shader !== fragment.shader || !languageOfFile(vertex.shader))
    return scene;
  const [ofVertex, ofFragment] = [vertex, fragment].map((stage) => ({
    ...stage,
    shader: nameOf({ path: stage.shader, label: stage.entry }),
  }));
  return { ...scene, vertex: ofVertex, fragment: ofFragment };
}

/** Reads beside the scene, and gives a shader's module in the place of its source. */
export function compilingReader(scene: Scene, folder: string, options: SourceOptions): ReadFile {
  const read = folderReader(folder);
  const stages = [
    { ...scene.vertex, stage: 'vert' },
    { ...scene.fragment, stage: 'frag' },
    { shader: scene.shader, entry: options.entry ?? scene.entry, stage: options.stage, entryPoint: options.entryPoint },
  ];
  return async (path) => {
    const named = stages.find(({ shader }) => shader !== undefined && normalPath(shader) === path);
    if (!named) return read(path);
    const place = resolve(folder, path);
    const { path: file, label } = splitLabel(place);
    // It refuses what is no file, such as a pipe.
    const bytes = await read(file);
    if (isBinary(bytes)) return bytes;
    const own = { ...options, entry: undefined, entryPoint: undefined, ...named };
    return (await readModuleInput(label === named.entry ? file : place, own)).bytes;
  };
}
