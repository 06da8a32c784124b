// Each edit of the page, as a function from a scene to the next.
import { z } from 'zod';
import { describePlace, scalarsOf, type InputValue } from '../../../core/exec/resources/input';
import { moduleOf, type BoundScene, type NamedValue } from '../../../core/exec/scenes';
import type { Names } from '../../../core/exec/scenes/lookup';
import { placeOf, type Target } from '../../../core/exec/scenes/targets';
import { parseValue } from '../../../core/exec/scenes/value-text';
import { leavesOf, valuesAt } from '../../../core/exec/scenes/values';
import { ADDRESS_MODES, COMPARISONS, FILTERS } from '../../../core/exec/textures/sampler';
import { BUILT_IN_MESHES, CULL_MODES } from '../../../core/exec/resources/draw';
import { InputError } from '../../../core/base/errors';
import type { Module } from '../../../core/ir/module';
import { pictureSize } from '../../scenes/options';
import type { Scene, SceneBinding } from '../../scenes/schema';
import type { SessionScene } from '../../scenes/session-scenes';
import { bindingAt, fieldsOf, isWithin } from './places';

const name = z.string().min(1);
const sampler = z.object({ filter: z.enum(FILTERS), address: z.enum(ADDRESS_MODES), compare: z.enum(COMPARISONS) });

export const editSchema = z.discriminatedUnion('kind', [
  /** An empty text gives it back to its file, its default or the seed. */
  z.object({ kind: z.literal('set'), name, text: z.string() }),
  z.object({ kind: z.literal('bind'), name, srgb: z.boolean().optional(), sampler: sampler.partial().optional() }),
  z.object({ kind: z.literal('unbind'), name }),
  /** For an entry that fits nothing. */
  z.object({ kind: z.literal('remove'), section: z.enum(['set', 'bind']), name }),
  z.object({ kind: z.literal('seed'), text: z.string() }),
  z.object({ kind: z.literal('size'), text: z.string() }),
  z.object({ kind: z.literal('entry'), name }),
  z.object({ kind: z.literal('mesh'), mesh: z.enum(BUILT_IN_MESHES).optional() }),
  z.object({ kind: z.literal('cull'), cull: z.enum(CULL_MODES).optional() }),
  z.object({ kind: z.literal('no-stage'), stage: z.enum(['vertex', 'fragment']) }),
]);

export type Edit = z.infer<typeof editSchema>;
export type Edited = BoundScene & SessionScene;
type Entry = [name: string, value: NamedValue];

function without<Value>(
  record: Readonly<Record<string, Value>> | undefined,
  goes: (name: string) => boolean,
): Record<string, Value> {
  return Object.fromEntries(Object.entries(record ?? {}).filter(([key]) => !goes(key)));
}

/** Gives the scalars of an entry that remain, in the fewest fields. */
function remainderOf(names: Names, whole: Target, kept: readonly InputValue[]): Entry[] {
  const byPlace = new Map(kept.map((value) => [describePlace(value), value]));
  const valueOf = (leaf: Target): NamedValue | undefined =>
    byPlace.get(describePlace({ at: placeOf(leaf), offset: leaf.buffer === undefined ? undefined : leaf.offset }))
      ?.value;
  return [...fieldsOf(whole)].flatMap((field): Entry[] => {
    if (field.layout.type.scalars === Infinity) {
      const own = kept.filter((value) => value.offset !== undefined && isWithin(value, field));
      if (
        byPlace.has(`${field.buffer} length`) &&
        own.length === Number(byPlace.get(`${field.buffer} length`)!.value) * field.layout.type.parts[0].scalars
      )
        return [[names.nameOf(field), own.map(({ value }) => value)]];
      return own.map((value) => [names.nameOf(field) + value.name!.slice(field.path.length), value.value]);
    }
    const given = leavesOf(field).flatMap((leaf) =>
      valueOf(leaf) === undefined ? [] : [{ leaf, value: valueOf(leaf)! }],
    );
    if (given.length < field.layout.type.scalars) return given.map(({ leaf, value }) => [names.nameOf(leaf), value]);
    return [[names.nameOf(field), given.length > 1 ? given.map(({ value }) => value) : given[0].value]];
  });
}

/** Takes some targets out of `set`. An entry that gives more than them is split if `isExact`, and otherwise stays. */
function cleared({ names, faults }: Edited, set: Scene['set'], targets: readonly Target[], isExact: boolean): Entry[] {
  return Object.entries(set ?? {}).flatMap(([key, value]): Entry[] => {
    const own = faults.some((fault) => fault.section === 'set' && fault.name === key) ? [] : names.findAll(key);
    const whole = own.find((each) => targets.some((target) => isSameThing(each, target)));
    if (!whole) return [[key, value]];
    const given = valuesAt(whole, value);
    const kept = given.filter((scalar) => !targets.some((target) => isWithin(scalar, target)));
    return kept.length === 0
      ? []
      : kept.length === given.length || !isExact
        ? [[key, value]]
        : remainderOf(names, whole, kept);
  });
}

/** A constant or an input belongs to one stage. */
function isSameThing({ declaration: a }: Target, { declaration: b }: Target): boolean {
  return a.place === b.place && (a.ir === b.ir || (a.kind !== 'constant' && a.kind !== 'input'));
}

function withValue(edited: Edited, given: string, text: string): Scene {
  const { scene, names } = edited;
  const key = given.trim().replace(/^\d+$/, 'spec id $&');
  const targets = names.get(key);
  const isReset = text.trim() === '';
  const entries = cleared(
    edited,
    without(scene.set, (other) => other === key),
    targets,
    isReset,
  );
  // What a stage has for itself would lie over the new value.
  const ofStage = (which: 'vertex' | 'fragment'): Scene['vertex'] => {
    const [stage, loaded] = [scene[which], edited.loaded[which]];
    const isOther = (ir: Module | undefined): boolean => ir === edited.other?.ir;
    const own = targets.filter(
      ({ declaration: { kind, ir } }) => kind !== 'constant' || isOther(ir) === isOther(loaded && moduleOf(loaded)),
    );
    return stage?.set ? { ...stage, set: Object.fromEntries(cleared(edited, stage.set, own, true)) } : stage;
  };
  const values = scene.values?.flatMap(scalarsOf).filter((value) => !targets.some((target) => isWithin(value, target)));
  return {
    ...scene,
    set: Object.fromEntries(isReset ? entries : [...entries, [key, parseValue(given, text)]]),
    values: values as Scene['values'],
    vertex: ofStage('vertex'),
    fragment: ofStage('fragment'),
  };
}

/** `change` gets what the scene has at the name's place, under whichever names. */
export function withBinding(
  edited: Edited,
  key: string,
  change: (older: SceneBinding) => SceneBinding | undefined,
): Scene {
  const { scene, names, places } = edited;
  const place = names.placeOf(key);
  const binding = change(bindingAt(edited, place) ?? {});
  const others = without(scene.bind, (other) => other === key || places.get(other) === place);
  return { ...scene, bind: binding ? { ...others, [key]: binding } : others };
}

function sizeOf(text: string): Scene['size'] {
  try {
    return text.trim() ? pictureSize(text.replace(/\s/g, '')) : undefined;
  } catch (cause) {
    throw new InputError((cause as Error).message, { cause });
  }
}

export function applyEdit(edited: Edited, edit: Edit): Scene {
  const { scene } = edited;
  switch (edit.kind) {
    case 'set':
      return withValue(edited, edit.name, edit.text);
    case 'bind':
      return withBinding(edited, edit.name, (older) => {
        const kept = without(
          older.sampler,
          (setting) => edit.sampler?.filter !== undefined && setting.endsWith('Filter'),
        );
        return {
          ...older,
          srgb: edit.srgb ?? older.srgb,
          sampler: edit.sampler ? { ...kept, ...edit.sampler } : older.sampler,
        };
      });
    case 'unbind':
      return withBinding(edited, edit.name, () => undefined);
    case 'remove': {
      const rest = <Value>(record: Record<string, Value> | undefined): Record<string, Value> =>
        without(record, (other) => other === edit.name);
      if (edit.section === 'bind') return { ...scene, bind: rest(scene.bind) };
      const isCommon = Object.hasOwn(scene.set ?? {}, edit.name);
      const [vertex, fragment] = [scene.vertex, scene.fragment].map((stage) =>
        stage?.set && !isCommon ? { ...stage, set: rest(stage.set) } : stage,
      );
      return { ...scene, set: rest(scene.set), vertex, fragment };
    }
    case 'seed':
      if (!/^\s*\d{0,9}\s*$/.test(edit.text)) throw new InputError('It must be a whole number of up to 9 digits.');
      return { ...scene, seed: edit.text.trim() ? Number(edit.text) : undefined };
    case 'size':
      return { ...scene, size: sizeOf(edit.text) };
    case 'entry':
      return { ...scene, entry: edit.name };
    case 'mesh':
      return { ...scene, draw: { ...scene.draw, mesh: edit.mesh } };
    case 'cull':
      return { ...scene, draw: { ...scene.draw, cull: edit.cull } };
    case 'no-stage':
      // A mesh needs a vertex shader.
      return {
        ...scene,
        [edit.stage]: undefined,
        draw: edit.stage === 'vertex' && scene.draw ? { ...scene.draw, mesh: undefined } : scene.draw,
      };
  }
}
