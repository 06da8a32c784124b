// Gives a scene's files paths that stay inside one folder, and that tell nothing of this machine.
import { posix } from 'node:path';
import { isPlainPath } from '../store/history/session';
import { normalPath } from './files';
import type { Scene } from './schema';

/** Of the scene itself, in an archive. */
export const SCENE_NAME = 'scene.json';

/** The fields that hold a path, or a list of them. Each entry of `bind` may be one too. */
const PATH_FIELDS = ['shader', 'file', 'mesh', 'target'];
/** Their keys are the shader's names. */
const NAMED_FIELDS = ['set', 'values'];

/** `move` gets each text that may be a path, in its normal form, and gives nothing for one that stays. */
export function withPaths(scene: Scene, move: (path: string) => string | undefined): Scene {
  const walk = (value: unknown, isPath: boolean, holdsPaths = false): unknown => {
    if (typeof value === 'string') return (isPath ? move(normalPath(value)) : undefined) ?? value;
    if (Array.isArray(value)) return value.map((item) => walk(item, isPath));
    if (typeof value !== 'object' || !value) return value;
    const entries = Object.entries(value).map(([key, item]: [string, unknown]) => {
      if (holdsPaths) return [key, walk(item, true)];
      return [key, NAMED_FIELDS.includes(key) ? item : walk(item, PATH_FIELDS.includes(key), key === 'bind')];
    });
    return Object.fromEntries(entries);
  };
  return walk(scene, false) as Scene;
}

export function pathsIn(scene: Scene): Set<string> {
  const paths = new Set<string>();
  withPaths(scene, (path) => void paths.add(path));
  return paths;
}

/** The file's name, with a number before it if that is taken. Case does not count, as on Windows and macOS. */
export function freePath(path: string, taken: Iterable<string>): string {
  const used = new Set([SCENE_NAME, ...taken].map((other) => other.toLowerCase()));
  const name = posix.basename(normalPath(path)).replace(/:|^\.+$/g, '_');
  let free = name;
  for (let number = 2; used.has(free.toLowerCase()); number++) free = `${number}-${name}`;
  return free;
}

/** A glTF file names its buffers by relative paths, so they move together. */
function movesOfMesh(paths: readonly string[]): [string, string][] {
  if (paths.every(isPlainPath)) return paths.map((path) => [path, path]);
  const parts = paths.map((path) => path.split('/'));
  const common = parts[0].findIndex((part, i) => parts.some((other) => other[i] !== part || i === other.length - 1));
  const inside = (path: string[]): string =>
    ['mesh', ...path.slice(common)].join('/').replace(/:|(?<=\/)\.\.(?=\/)/g, '_');
  return paths.map((path, index) => [path, inside(parts[index])]);
}

export function relocated<Content>(
  scene: Scene,
  contents: ReadonlyMap<string, Content>,
): { scene: Scene; contents: Map<string, Content> } {
  const [paths, named] = [[...contents.keys()], pathsIn(scene)];
  const ofMesh = paths.filter((path) => !named.has(path) || /\.gl(tf|b)$/i.test(path));
  const moves = new Map([...paths.filter(isPlainPath).map((path) => [path, path] as const), ...movesOfMesh(ofMesh)]);
  for (const path of paths) if (!moves.has(path)) moves.set(path, freePath(path, moves.values()));
  return {
    scene: withPaths(scene, (path) => moves.get(path)),
    contents: new Map(paths.map((path) => [moves.get(path)!, contents.get(path)!])),
  };
}
