// The input of a run as a file. It goes by places alone, so it also serves a module that has lost its names.
import { dirname, relative, resolve } from 'node:path';
import type { Input, InputValue, PlainInput } from '../../core/exec';
import { fromLiteral, type Literal } from '../../core/exec/resources/literals';
import { bitsIn } from '../../core/exec/resources/source';
import type { BoundScene } from '../../core/exec/scenes';
import { bytesOf } from '../../core/exec/shader/types';
import { isStdout } from '../platform/io';
import { normalPath } from './files';
import { withPaths } from './relocate';
import type { Scene, SceneBinding } from './schema';

export type SavedInput = PlainInput & Pick<Scene, 'bind'>;

/** Undefined for a scene that binds nothing. */
export function bindingsByPlace({ bind = {} }: Scene, { places }: Pick<BoundScene, 'places'>): Scene['bind'] {
  const byPlace = new Map<string, string | SceneBinding>();
  for (const [name, given] of Object.entries(bind)) {
    const place = places.get(name) ?? name;
    const [older, newer] = [byPlace.get(place), given].map((each) =>
      typeof each === 'string' ? { file: each } : each,
    );
    const isImage = newer?.file !== undefined || newer?.size !== undefined;
    byPlace.set(place, older ? { ...(isImage ? { sampler: older.sampler } : older), ...newer } : given);
  }
  return byPlace.size > 0 ? Object.fromEntries(byPlace) : undefined;
}

/** What came from a buffer's file is left to that file. */
export function savedInputOf(read: Input, scene: Scene, bound: Pick<BoundScene, 'input' | 'places'>): SavedInput {
  const { seed, entry, invocations, values } = read;
  const isInFile = ({ at, offset, type, value }: InputValue): boolean => {
    const file = offset === undefined ? undefined : bound.input.resources?.buffers.get(at);
    return file !== undefined && bitsIn(file, offset!, bytesOf(type)) === fromLiteral(value as Literal, type);
  };
  return {
    seed,
    entry,
    invocations,
    bind: bindingsByPlace(scene, bound),
    values: values?.filter((value) => !isInFile(value)),
  };
}

/** With paths that lead from an output to the files of a scene in `folder`. */
export function seenFrom(output: string, folder: string, saved: SavedInput): SavedInput {
  const from = resolve(isStdout(output) ? '.' : dirname(output));
  const { bind } = withPaths({ bind: saved.bind }, (path) => normalPath(relative(from, resolve(folder, path))));
  return { ...saved, bind };
}
