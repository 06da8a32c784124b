import { describePlace, givenValues, type Input, type InputValue } from './input';
import type { Resources } from './resources';

const NONE: Resources = { buffers: new Map(), textures: new Map(), samplers: new Map() };

/** Whether a scene decides a scalar: it gives it by name, or binds a file to its buffer. */
export function fixerOf(
  resources: Resources | undefined,
  named: readonly InputValue[],
): (value: Omit<InputValue, 'value'>) => boolean {
  const places = new Set(named.map(describePlace));
  return ({ at, offset }) => places.has(describePlace({ at, offset })) || resources?.buffers.has(at) === true;
}

/** What every input of a search keeps of a scene's input. Undefined if that is nothing. */
export function fixedPartOf(input: Input, named: readonly InputValue[]): Resources | undefined {
  const fixed = [...givenValues(input).values()].filter(fixerOf(input.resources, named));
  return fixed.length > 0 || input.resources ? { ...(input.resources ?? NONE), fixed } : undefined;
}
