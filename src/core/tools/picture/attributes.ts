// Guesses what a shader's inputs stand for, in glTF's terms.
import { InputError } from '../../base/errors';
import type { Input, Shader } from '../../exec';
import { stageOf } from '../../exec/engine/stage';
import { variableNameOf } from '../../exec/shader/names';

export interface StageInput {
  readonly location: number;
  readonly name: string;
  readonly components: number;
}

/** The first that fits counts. */
const NAMES: readonly (readonly [RegExp, string])[] = [
  [/bitangent|binormal/i, 'BITANGENT'],
  [/tangent/i, 'TANGENT'],
  [/norm|nrm/i, 'NORMAL'],
  [/(uv|tex_?coords?)_?1$/i, 'TEXCOORD_1'],
  [/uv|(?<!ver)tex/i, 'TEXCOORD_0'],
  [/col/i, 'COLOR_0'],
  [/weight/i, 'WEIGHTS_0'],
  [/joint|bone/i, 'JOINTS_0'],
  [/pos|vertex/i, 'POSITION'],
];

/** For an input whose name says nothing, by how many components it has. */
const BY_WIDTH: readonly (readonly string[])[] = [
  [],
  [],
  ['TEXCOORD_0'],
  ['NORMAL', 'COLOR_0'],
  ['COLOR_0', 'TANGENT'],
];

/** What a mesh that lacks an attribute gives. Any other is (0, 0, 0, 1). */
export const MISSING_ATTRIBUTES: ReadonlyMap<string, readonly number[]> = new Map([
  ['NORMAL', [0, 0, 1, 0]],
  ['TANGENT', [1, 0, 0, 1]],
  ['BITANGENT', [0, 1, 0, 0]],
  ['COLOR_0', [1, 1, 1, 1]],
  ['WEIGHTS_0', [1, 0, 0, 0]],
]);

/** Those that the code reads and the input does not set, by location. */
export function openInputsOf(shader: Shader, input: Input): StageInput[] {
  const set = placesSetBy(input);
  const found = new Map<number, StageInput>();
  for (const { at, location, component, variable } of stageOf(shader, input, { isFed: () => true }).fed) {
    if (location === undefined || set.has(at)) continue;
    found.set(location, { location, name: variableNameOf(shader.ir, variable), components: component + 1 });
  }
  return [...found.values()].sort((a, b) => a.location - b.location);
}

/** Those that have one value for all invocations. */
export function placesSetBy({ values = [] }: Input): Set<string> {
  return new Set(values.filter(({ invocation }) => invocation === undefined).map(({ at }) => at));
}

export function attributeNamed(name: string): string | undefined {
  return NAMES.find(([pattern]) => pattern.test(name))?.[1];
}

/** The attribute for each location. A guess gives none twice, so `instancePos` does not take what `inPos` has. */
export function matchAttributes(
  inputs: readonly StageInput[],
  chosen: Readonly<Record<string, string>>,
  available: ReadonlySet<string>,
): Map<number, string> {
  const matches = new Map<number, string>();
  for (const [key, attribute] of Object.entries(chosen)) {
    const location = /^\d+$/.test(key) ? Number(key) : inputs.find(({ name }) => name === key)?.location;
    if (location === undefined) {
      const names = inputs.map(({ name }) => name).join(', ') || 'none';
      throw new InputError(`draw.attributes: the vertex shader reads no input ${key}; it reads ${names}`);
    }
    if (!available.has(attribute))
      throw new InputError(`draw.attributes: the mesh has no ${attribute}; it has ${[...available].join(', ')}`);
    matches.set(location, attribute);
  }
  const guess = (candidatesOf: (input: StageInput) => readonly (string | undefined)[]): void => {
    for (const input of inputs.filter(({ location }) => !matches.has(location))) {
      const free = candidatesOf(input).find((attribute) => ![...matches.values()].includes(attribute!));
      if (free) matches.set(input.location, free);
    }
  };
  guess(({ location }) => [available.has(String(location)) ? String(location) : undefined]);
  if (!available.has('POSITION')) return matches;
  guess(({ name }) => [attributeNamed(name)]);
  guess(({ name, components }) => (attributeNamed(name) ? [] : ['POSITION', ...BY_WIDTH[components]]));
  return matches;
}
