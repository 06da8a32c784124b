// `--spec` for the commands that run a scene.
import { extname } from 'node:path';
import { UsageError } from '../../core/base/errors';
import { moduleOf, type LoadedScene } from '../../core/exec/scenes';
import { parseValue } from '../../core/exec/scenes/value-text';
import type { Module } from '../../core/ir/module';
import {
  combinationsOf,
  describeSpecialization,
  isKeyOf,
  unknownConstant,
  type SpecChoices,
  type Specialization,
} from '../../core/tools/specialize/choices';
import { byIds, namedConstantsOf } from '../../core/tools/specialize/defaults';
import { isStdout } from '../platform/io';
import { LABEL_MARK } from '../sources/variant';

export interface SceneCase {
  readonly scene: LoadedScene;
  /** Only with `--spec`. */
  readonly specialization?: Specialization;
}

function partFor(modules: readonly Module[], spec: Specialization): Specialization {
  const known = modules.flatMap(namedConstantsOf);
  return Object.fromEntries(Object.entries(spec).filter(([key]) => known.some((each) => isKeyOf(key, each))));
}

/** The scene with each combination of values. They lie over what it sets, in each stage that has the constant. */
export function casesOf(scene: LoadedScene, ir: Module, choices: SpecChoices | undefined): SceneCase[] {
  if (!choices) return [{ scene }];
  const modules = [ir, ...[scene.vertex, scene.fragment].flatMap((stage) => (stage ? moduleOf(stage) : []))];
  const constants = modules.flatMap(namedConstantsOf);
  const stray = Object.keys(choices).find((key) => !constants.some((each) => isKeyOf(key, each)));
  if (stray !== undefined) throw new UsageError(`--spec: ${unknownConstant(stray, constants, 'the shader has no')}`);
  return combinationsOf(choices).map((specialization) => {
    const over = (set: LoadedScene['set'], own: readonly Module[]): LoadedScene['set'] => {
      const given = Object.entries(partFor(own, specialization));
      // An object lists a key that is a number first, where it would lose.
      const entries = given.map(([key, text]) => [key.replace(/^\d+$/, 'spec id $&'), parseValue(key, text)] as const);
      const kept = Object.entries(set ?? {}).filter(([key]) => !entries.some(([other]) => other === key));
      return Object.fromEntries([...kept, ...entries]);
    };
    // A wrong value is refused before the first result is written.
    for (const module of modules) byIds(module, partFor([module], specialization));
    const [vertex, fragment] = [scene.vertex, scene.fragment].map(
      (stage) => stage && { ...stage, set: over(stage.set, [moduleOf(stage)]) },
    );
    return { scene: { ...scene, set: over(scene.set, modules), vertex, fragment }, specialization };
  });
}

/** How messages call an input with these values. */
export function nameWith(name: string, { specialization }: SceneCase): string {
  return specialization ? name + LABEL_MARK + describeSpecialization(specialization) : name;
}

/** Of several cases, each has a file of its own: `out.png` becomes `out.LIGHTS=4.png`. */
export function outputsFor(path: string, cases: readonly SceneCase[]): string[] {
  if (cases.length === 1) return [path];
  if (isStdout(path))
    throw new UsageError(`--spec gives ${cases.length} results, which cannot all go to stdout: name a file`);
  const ending = extname(path);
  const stem = path.slice(0, path.length - ending.length);
  return cases.map(
    ({ specialization }) => `${stem}.${describeSpecialization(specialization!).replace(/[^\w.,=+-]/g, '_')}${ending}`,
  );
}
