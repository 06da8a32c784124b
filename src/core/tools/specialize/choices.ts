// What `--spec` asks for, before any module is read. Every command line loads this, so it imports nothing large.
import { UsageError } from '../../base/errors';
import { MAX_SPECIALIZATIONS } from '../../base/limits';
import { nearest } from '../../base/nearest';

/** A value for some specialization constants, each by its name or its id. */
export type Specialization = Readonly<Record<string, string>>;

/** The values to try for each. */
export type SpecChoices = Readonly<Record<string, readonly string[]>>;

export interface NamedConstant {
  /** Empty where the module has none. */
  readonly name: string;
  readonly specId: number;
}

/** The last constant changes fastest. */
export function combinationsOf(choices: SpecChoices): Specialization[] {
  const axes = Object.entries(choices);
  const count = axes.reduce((product, [, values]) => product * values.length, 1);
  if (count > MAX_SPECIALIZATIONS)
    throw new UsageError(`--spec asks for ${count} combinations, and the limit is ${MAX_SPECIALIZATIONS}`);
  return axes.reduce<Specialization[]>(
    (earlier, [key, values]) => earlier.flatMap((spec) => values.map((value) => ({ ...spec, [key]: value }))),
    [{}],
  );
}

/** Such as `LIGHTS=48,FOG=true`. */
export function describeSpecialization(spec: Specialization): string {
  return Object.entries(spec)
    .map((pair) => pair.join('='))
    .join();
}

export function isKeyOf(key: string, { name, specId }: NamedConstant): boolean {
  return key === name || key === String(specId);
}

/** What to give `--spec` for it. */
export function keyOf({ name, specId }: NamedConstant): string {
  return /^[\w.$]+$/.test(name) ? name : String(specId);
}

/** For a key that none of `known` has. `lack` starts the sentence, as in "the shader has no". */
export function unknownConstant(key: string, known: readonly NamedConstant[], lack: string): string {
  const ids = [...new Set(known.map(({ specId }) => specId))].sort((a, b) => a - b);
  const names = known.map(({ name }) => name).filter(Boolean);
  const guess = /^\d+$/.test(key) ? undefined : nearest(key, names);
  const hint = guess ? `did you mean ${guess}?` : ids.length > 0 ? `the ids are ${ids.join(', ')}` : 'there are none';
  return `${lack} specialization constant ${key}; ${hint}`;
}
