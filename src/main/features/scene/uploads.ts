// What files from the page add to a scene.
import { InputError } from '../../../core/base/errors';
import type { NamedBytes } from '../../scenes/bundle';
import { freePath, pathsIn } from '../../scenes/relocate';
import type { Scene } from '../../scenes/schema';
import { withBinding, type Edited } from './edits';

export interface Addition {
  readonly scene: Scene;
  /** By their paths in that scene. */
  readonly files: ReadonlyMap<string, Uint8Array>;
}

/** How the files of a cube's faces are commonly named, in Vulkan's order. */
const FACES = [
  /(?<![a-z])(p|pos|positive|\+)[_-]?x(?![a-z])|right/,
  /(?<![a-z])(n|neg|negative)[_-]?x(?![a-z])|-x(?![a-z])|left/,
  /(?<![a-z])(p|pos|positive|\+)[_-]?y(?![a-z])|top|(?<![a-z])up/,
  /(?<![a-z])(n|neg|negative)[_-]?y(?![a-z])|-y(?![a-z])|bottom|down/,
  /(?<![a-z])(p|pos|positive|\+)[_-]?z(?![a-z])|front/,
  /(?<![a-z])(n|neg|negative)[_-]?z(?![a-z])|-z(?![a-z])|back/,
];

/** A dialog gives files in any order. */
function asLayers(files: readonly NamedBytes[]): NamedBytes[] {
  const faces = FACES.flatMap((_, face) =>
    files.filter(({ name }) => FACES.findIndex((each) => each.test(name.toLowerCase())) === face).slice(0, 1),
  );
  if (files.length === FACES.length && faces.length === FACES.length) return faces;
  return files.toSorted((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }));
}

function placed(
  files: readonly NamedBytes[],
  others: Scene,
  held: Iterable<string>,
  named: ReadonlySet<string>,
): Map<string, Uint8Array> {
  const taken = [...pathsIn(others), ...[...held].filter((path) => !named.has(path))];
  const added = new Map<string, Uint8Array>();
  for (const { name, bytes } of files) {
    // A file keeps its name, which the editor shows, and goes into a folder if that is taken.
    const [own, free] = [freePath(name, []), freePath(name, [...taken, ...added.keys()])];
    const folders = [...taken, ...added.keys()].map((path) => path.split('/')[0]);
    added.set(free === own ? own : `${freePath('more', folders)}/${own}`, bytes);
  }
  return added;
}

/** `held` has the paths of the scene's files. */
export function withBoundFiles(
  edited: Edited,
  held: Iterable<string>,
  name: string,
  given: readonly NamedBytes[],
): Addition {
  const files = placed(
    asLayers(given),
    withBinding(edited, name, () => undefined),
    held,
    pathsIn(edited.scene),
  );
  const file = files.size > 1 ? [...files.keys()] : [...files.keys()][0];
  return { scene: withBinding(edited, name, ({ srgb, sampler }) => ({ file, srgb, sampler })), files };
}

export function withStage(
  { scene }: Edited,
  held: Iterable<string>,
  stage: 'vertex' | 'fragment',
  given: NamedBytes,
): Addition {
  const files = placed([given], { ...scene, [stage]: undefined }, held, pathsIn(scene));
  return { scene: { ...scene, [stage]: { shader: [...files.keys()][0] } }, files };
}

/** A .gltf file comes with its buffers, which keep their names. */
export function withMesh({ scene }: Edited, given: readonly NamedBytes[]): Addition {
  const taken = [...pathsIn({ ...scene, draw: { ...scene.draw, mesh: undefined } })].map((path) => path.split('/')[0]);
  const folder = freePath('mesh', taken);
  const files = new Map(given.map(({ name, bytes }) => [`${folder}/${freePath(name, [])}`, bytes]));
  const meshes = [...files.keys()].filter((path) => /\.gl(tf|b)$/i.test(path));
  if (meshes.length !== 1) throw new InputError('choose one .glb file, or one .gltf file together with its .bin files');
  return { scene: { ...scene, draw: { ...scene.draw, mesh: meshes[0] } }, files };
}
