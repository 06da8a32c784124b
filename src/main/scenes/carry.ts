// A branch starts from a module that may have lost names and members, so its scene says by place what it no longer can by name.
import { isDeepStrictEqual } from 'node:util';
import { InputError } from '../../core/base/errors';
import { whyNotRunnable } from '../../core/exec';
import { describePlace, givenValues, overlaid } from '../../core/exec/resources/input';
import { bindLeniently, type BoundScene } from '../../core/exec/scenes';
import type { Module } from '../../core/ir/module';
import { parseModule } from '../../core/ir/parse';
import { planPicture } from '../../core/tools/picture';
import type { History } from '../store/history/history';
import type { KeptScene, Parent } from '../store/history/session';
import type { Scene } from './schema';
import type { SessionScene, SessionScenes } from './session-scenes';

type Bound = SessionScene & BoundScene;

function valuesFor(before: Bound, after: BoundScene, ir: Module): Pick<Scene, 'set' | 'values'> {
  const { scene, loaded } = before;
  const isWrongIn = ({ faults }: BoundScene, key: string): boolean =>
    faults.some(({ section, name }) => section === 'set' && name === key);
  const set = Object.fromEntries(
    Object.entries(scene.set ?? {}).filter(([name]) => !isWrongIn(after, name) || isWrongIn(before, name)),
  );
  const [wanted, remaining] = [before, bindLeniently({ ...loaded, set, values: [] }, ir)].map(({ input }) =>
    givenValues(input),
  );
  // Names lie over values, so those that remain stay only if they still mean the same.
  const isFaithful = [...remaining].every(([place, { value }]) => wanted.get(place)?.value === value);
  const lost = [...wanted.values()].filter((value) => !isFaithful || !remaining.has(describePlace(value)));
  const values = overlaid(scene.values ?? [], lost) as Scene['values'];
  return { set: isFaithful ? scene.set && set : undefined, values: values?.length ? values : undefined };
}

/** A mesh's attributes are matched to the inputs of a vertex shader by their names. */
function attributesFor({ scene, loaded }: Bound, parent: Module, ir: Module): Record<string, string> | undefined {
  const matchedIn = (module: Module): Record<string, string> | undefined => {
    try {
      const { parts, attributes } = planPicture({ ...loaded, set: undefined, bind: undefined }, module);
      return parts.length > 0 ? Object.fromEntries(attributes) : undefined;
    } catch (error) {
      if (error instanceof InputError) return undefined;
      throw error;
    }
  };
  const matched = matchedIn(parent);
  return matched && !isDeepStrictEqual(matched, matchedIn(ir)) ? matched : scene.draw?.attributes;
}

function sceneFor(before: Bound, parent: Module, ir: Module): Scene {
  const { scene, loaded } = before;
  const after = bindLeniently(loaded, ir);
  const keyOf = (name: string): string => {
    const place = before.places.get(name) ?? name;
    return after.places.get(name) === place ? name : place;
  };
  const bind =
    scene.bind && Object.fromEntries(Object.entries(scene.bind).map(([name, given]) => [keyOf(name), given]));
  const addressOf = (name: string): string => {
    const target = after.names.findAll(name).length > 0 ? undefined : before.names.findAll(name).at(0);
    return target ? target.declaration.address + target.selectors : name;
  };
  const { draw, dispatch } = scene;
  const attributes = attributesFor(before, parent, ir);
  return {
    ...scene,
    ...valuesFor(before, after, ir),
    bind,
    draw: (draw ?? attributes) && { ...draw, attributes },
    dispatch: dispatch && { ...dispatch, show: dispatch.show && addressOf(dispatch.show) },
  };
}

export async function sceneOfBranch(
  history: History,
  scenes: SessionScenes,
  { id, pass }: Parent,
): Promise<KeptScene | undefined> {
  const kept = history.scenes.get(id);
  if (!kept) return undefined;
  try {
    const ir = parseModule(history.snapshot(id, pass).words, { maxIdBound: Infinity });
    if (whyNotRunnable({ ir })) return kept;
    return { ...kept, description: JSON.stringify(sceneFor(await scenes.bindLeniently(id), scenes.moduleOf(id), ir)) };
  } catch (error) {
    // A scene that cannot be read must not keep the branch from being recorded.
    if (error instanceof InputError) return kept;
    throw error;
  }
}
