import { bytesOf } from '../shader/types';
import type { Resources } from './resources';
import type { InputValue } from './input-value';

export type { InputValue };

/** All that decides a run, as plain data. Whatever `values` leaves out is derived from the seed when it is read. */
export interface Input {
  readonly seed?: number;
  /** The entry point's name, or `name:Stage` where several share it. The default is the first. */
  readonly entry?: string;
  /** How many invocations run. The default is the workgroup, patch or quad that the shader needs. */
  readonly invocations?: number;
  readonly values?: readonly InputValue[];
  /** It crosses threads, but is no JSON: a file holds the scene that it was made from. */
  readonly resources?: Resources;
}

/** As a file or the page holds it. */
export type PlainInput = Omit<Input, 'resources'>;

export const DEFAULT_SEED = 1;

export function describePlace({ at, offset, invocation }: Pick<InputValue, 'at' | 'offset' | 'invocation'>): string {
  const place = offset === undefined ? at : `${at} byte ${offset}`;
  return invocation === undefined ? place : `${place} of invocation ${invocation}`;
}

export function scalarsOf(given: InputValue): InputValue[] {
  const { value, offset = 0, type } = given;
  if (typeof value !== 'object') return [given];
  return value.map((literal, i) => ({ ...given, offset: offset + i * bytesOf(type), value: literal }));
}

/** The values that an input gives, one scalar each, by place. */
export function givenValues({ values = [] }: Input): Map<string, InputValue> {
  return new Map(values.flatMap(scalarsOf).map((given) => [describePlace(given), given]));
}

/** Values that lie over others. What they cover is dropped, for each invocation too, and a later one covers an earlier. */
export function overlaid(under: readonly InputValue[], over: readonly InputValue[]): readonly InputValue[] {
  if (over.length === 0) return under;
  const taken = new Set<string>();
  const isVisible = ({ at, offset, invocation, type }: InputValue): boolean => {
    const bytes = offset === undefined ? [undefined] : Array.from({ length: bytesOf(type) }, (_, i) => offset + i);
    const isCovered = bytes.some(
      (byte) =>
        taken.has(describePlace({ at, offset: byte })) || taken.has(describePlace({ at, offset: byte, invocation })),
    );
    if (!isCovered) for (const byte of bytes) taken.add(describePlace({ at, offset: byte, invocation }));
    return !isCovered;
  };
  // What one invocation has comes before what all have, so that neither hides the other within a list.
  const visibleOf = (values: readonly InputValue[]): InputValue[] => {
    const scalars = values.flatMap(scalarsOf).reverse();
    const own = new Set(scalars.filter((value) => value.invocation !== undefined && isVisible(value)));
    return scalars.filter((value) => (value.invocation === undefined ? isVisible(value) : own.has(value))).reverse();
  };
  const top = visibleOf(over);
  return [...visibleOf(under), ...top];
}

/** The user's own input over that of a scene. */
export function inputOver(scene: Input, own: PlainInput): Input {
  const { seed = scene.seed, entry = scene.entry, invocations = scene.invocations, values = [] } = own;
  return {
    seed,
    entry,
    invocations,
    values: scene.values ? overlaid(scene.values, values) : values,
    resources: scene.resources,
  };
}

export function withoutResources<Given extends Input>(input: Given): Omit<Given, 'resources'> {
  return Object.fromEntries(Object.entries(input).filter(([field]) => field !== 'resources')) as Given;
}

/** JSON with a line for each value. */
export function inputToJson({ values = [], ...settings }: PlainInput): string {
  const lines = values.map((value) => `    ${JSON.stringify(value, undefined, 1).replace(/\n */g, ' ')}`);
  const head = JSON.stringify({ ...settings, values: [] }, undefined, 2);
  return `${lines.length > 0 ? `${head.slice(0, -'[]\n}'.length)}[\n${lines.join(',\n')}\n  ]\n}` : head}\n`;
}
