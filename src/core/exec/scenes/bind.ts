// Turns a scene's names into the places that every version of a module shares.
import { InputError } from '../../base/errors';
import type { Module } from '../../ir/module';
import { overlaid, type Input, type InputValue } from '../resources/input';
import { bytesOf } from '../shader/types';
import { BoundResources } from './bindings';
import { constantsOf, variablesOf } from './declarations';
import { Names } from './lookup';
import type { NamedValues, LoadedScene } from './scene';
import { stagesOf, type Stage } from './stages';
import type { Target } from './targets';
import { valuesAt } from './values';

/** A place, as saved inputs write it. Like one in `values`, it need not be in the module: a pass may have removed it. */
const PLACE = /^(set \d+ binding \d+(\[\d+\])?|push constants)$/;

export interface SceneFault {
  readonly section: 'set' | 'bind';
  readonly name: string;
  readonly message: string;
}

export interface BoundScene {
  readonly input: Input;
  /** The other stage of a draw. Both inputs have the same resources. */
  readonly other?: { readonly ir: Module; readonly input: Input };
  /** Of both stages. */
  readonly names: Names;
  /** Those of the input's values that the scene gives by name. */
  readonly named: readonly InputValue[];
  /** The place of each name in the scene's `bind`. */
  readonly places: ReadonlyMap<string, string>;
  /** The entries that were left out. */
  readonly faults: readonly SceneFault[];
}

function isCommon({ declaration: { kind } }: Target): boolean {
  return kind !== 'constant' && kind !== 'input';
}

function checkRoom(values: readonly InputValue[], { buffers }: BoundResources): void {
  for (const { at, offset = 0, type, name } of values) {
    const size = buffers.get(at)?.length ?? Infinity;
    if (offset + bytesOf(type) > size) throw new InputError(`${name} lies past the ${size} bytes of its buffer's file`);
  }
}

/** Constants come first, since they decide the lengths of arrays. A wrong one is reported with the other values. */
function specializationIn({ shader, values, set }: Stage, common: NamedValues = {}): InputValue[] {
  const names = new Names(constantsOf(shader.ir));
  const given = [...Object.entries(common), ...Object.entries(set ?? {})].flatMap(([name, value]) => {
    try {
      return names.find(name).flatMap((target) => valuesAt(target, value));
    } catch (error) {
      if (error instanceof InputError) return [];
      throw error;
    }
  });
  return overlaid(values, given).filter(({ at }) => at.startsWith('spec id '));
}

/** Binds all that it can, and lists the rest. */
export function bindLeniently(scene: LoadedScene, ir: Module): BoundScene {
  const stages = stagesOf(scene, ir);
  const declarations = stages.map((stage) => [
    ...constantsOf(stage.shader.ir),
    ...variablesOf(stage.shader, specializationIn(stage, scene.set)),
  ]);
  const names = new Names(declarations.flat());
  const faults: SceneFault[] = [];
  const attempt = (section: SceneFault['section'], name: string, work: () => void): void => {
    try {
      work();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      faults.push({ section, name, message: error.message });
    }
  };

  const [resources, places] = [new BoundResources(), new Map<string, string>()];
  for (const [name, binding] of Object.entries(scene.bind ?? {}))
    attempt('bind', name, () => {
      places.set(name, resources.add(name, PLACE.test(name) ? names.find(name) : names.get(name), binding));
    });

  const given = stages.map((): InputValue[][] => []);
  const assign = (set: NamedValues | undefined, scope: Names): void => {
    for (const [name, value] of Object.entries(set ?? {}))
      attempt('set', name, () => {
        const assignments = scope.get(name).map((target) => ({ target, values: valuesAt(target, value) }));
        for (const { values } of assignments) checkRoom(values, resources);
        for (const { target, values } of assignments)
          for (const [index, own] of declarations.entries())
            if (isCommon(target) || own.includes(target.declaration)) given[index].push(values);
      });
  };
  assign(scene.set, names);
  stages.forEach(({ set }, index) => set && assign(set, new Names(declarations[index])));

  const { buffers, textures, samplers } = resources;
  const [input, other] = stages.map(({ entry, values }, index): Input => {
    const { seed, invocations } = scene;
    const isLengthOfFile = ({ at }: InputValue): boolean =>
      at.endsWith(' length') && buffers.has(at.replace(/ length$/, ''));
    const all = overlaid(values, given[index].flat()).filter((value) => !isLengthOfFile(value));
    return {
      ...(seed !== undefined && { seed }),
      ...(entry !== undefined && { entry }),
      ...(invocations !== undefined && index === 0 && { invocations }),
      ...(all.length > 0 && { values: all }),
      ...(places.size > 0 && { resources: { buffers, textures, samplers } }),
    };
  });
  return {
    input,
    ...(stages.length > 1 && { other: { ir: stages[1].shader.ir, input: other } }),
    names,
    named: given[0].flat(),
    places,
    faults,
  };
}

/** For a module and the other stage of its draw. The first entry that does not fit is an InputError. */
export function bindStages(scene: LoadedScene, ir: Module): BoundScene {
  const bound = bindLeniently(scene, ir);
  if (bound.faults.length > 0) throw new InputError(bound.faults[0].message);
  return bound;
}

/** The input for a module, which also serves whatever passes make of it. */
export function bindScene(scene: LoadedScene, ir: Module): Input {
  return bindStages(scene, ir).input;
}
