// A branch starts from a module that may have lost names and members, so its scene says by place what it no longer can by name.
import { isDeepStrictEqual } from 'node:util';
import { bindLeniently, type BoundScene } from '../../core/exec/scenes';
import { whyNotRunnable } from '../../core/exec';
import { describePlace, givenValues, overlaid, type InputValue } from '../../core/exec/resources/input';
import { parseModule } from '../../core/ir/parse';
import type { History } from '../store/history/history';
import type { KeptScene, Parent } from '../store/history/session';
import type { SessionScenes } from './session-scenes';

export async function sceneOfBranch(
  history: History,
  scenes: SessionScenes,
  { id, pass }: Parent,
): Promise<KeptScene | undefined> {
  const kept = history.scenes.get(id);
  const ir = kept && parseModule(history.snapshot(id, pass).words, { maxIdBound: Infinity });
  // A scene that cannot be read, or a module that cannot run, must not keep the branch from being recorded.
  const before = ir && !whyNotRunnable({ ir }) ? await scenes.bindLeniently(id).catch(() => undefined) : undefined;
  if (!ir || !before) return kept;
  const { scene, loaded } = before;
  const after = bindLeniently(loaded, ir);
  const isLost = (section: string, name: string): boolean =>
    [after, before]
      .map(({ faults }) => faults.some((fault) => fault.section === section && fault.name === name))
      .join() === 'true,false';
  const placeOf = (name: string): string =>
    before.places.get(name) === after.places.get(name) ? name : (before.places.get(name) ?? name);
  const bind =
    scene.bind && Object.fromEntries(Object.entries(scene.bind).map(([name, given]) => [placeOf(name), given]));
  const named = <Value>(set: Record<string, Value> | undefined): Record<string, Value> | undefined =>
    set && Object.fromEntries(Object.entries(set).filter(([name]) => !isLost('set', name)));

  // What remains of `set` lies over the values, so it stays only if it still means the same.
  const valuesOf = ({ input }: BoundScene): Map<string, InputValue> => givenValues(input);
  const [wanted, remaining] = [
    valuesOf(before),
    valuesOf(bindLeniently({ ...loaded, set: named(loaded.set), values: [] }, ir)),
  ];
  const isFaithful = [...remaining].every(([place, { value }]) => isDeepStrictEqual(wanted.get(place)?.value, value));
  const lost = [...wanted.values()].filter((value) => !isFaithful || !remaining.has(describePlace(value)));
  const values = overlaid(scene.values ?? [], lost);
  const show = scene.dispatch?.show;
  const dispatch =
    show === undefined || after.names.find(show).length > 0
      ? scene.dispatch
      : { ...scene.dispatch, show: before.names.placeOf(show) };
  const description = JSON.stringify({
    ...scene,
    bind,
    set: isFaithful ? named(scene.set) : undefined,
    values,
    dispatch,
  });
  return { ...kept, description };
}
