// How the editor's fields relate to the entries of a scene, which may name the same things in other ways.
import type { InputValue } from '../../../core/exec';
import type { BoundScene } from '../../../core/exec/scenes';
import { memberNamesOf, partAt, placeOf, type Target } from '../../../core/exec/scenes/targets';
import { leavesOf } from '../../../core/exec/scenes/values';
import { Shape } from '../../../core/semantics/values/values';
import { bindingsByPlace } from '../../scenes/saved-input';
import type { Scene, SceneBinding } from '../../scenes/schema';

/** The parts that are edited as one: scalars, vectors, matrices and runtime arrays. */
export function* fieldsOf(target: Target): Generator<Target> {
  const { shape, count, name, isSupported } = target.layout.type;
  if ((shape === Shape.Struct || shape === Shape.Array) && count !== undefined) {
    const members = memberNamesOf(target);
    for (let index = 0; index < count; index++) yield* fieldsOf(partAt(target, index, members.at(index)));
  } else if (isSupported && (shape !== Shape.Scalar || name)) yield target;
}

export function isWithin({ at, offset }: InputValue, target: Target): boolean {
  const { buffer, layout } = target;
  if (buffer === undefined)
    return layout.type.scalars < Infinity && leavesOf(target).some((leaf) => placeOf(leaf) === at);
  if (offset === undefined) return at === `${buffer} length` && layout.size === Infinity;
  if (at !== buffer || offset < target.offset || offset >= target.offset + layout.size) return false;
  // The columns of a row-major matrix lie between each other.
  return layout.type.shape !== Shape.Vector || (offset - target.offset) % layout.stride === 0;
}

export function bindingAt(
  bound: Pick<BoundScene, 'places'> & { readonly scene: Scene },
  place: string,
): SceneBinding | undefined {
  const given = bindingsByPlace(bound.scene, bound)?.[place];
  return typeof given === 'string' ? { file: given } : given;
}
