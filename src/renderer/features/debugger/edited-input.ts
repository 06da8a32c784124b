import type { Literal } from '../../../core/exec/resources/literals';
import { describePlace, type Input, type InputValue } from '../../../core/exec/resources/input';
import { bytesOf } from '../../../core/exec/shader/types';

/** The values that an input gives, one scalar each, by place. */
export function givenValues({ values = [] }: Input): Map<string, InputValue> {
  const scalars = values.flatMap((given) => {
    const { value, offset = 0, type } = given;
    if (typeof value !== 'object') return given;
    return value.map((literal, i) => ({ ...given, offset: offset + i * bytesOf(type), value: literal }));
  });
  return new Map(scalars.map((given) => [describePlace(given), given]));
}

/** Without a value, the place goes back to what the seed gives it. */
export function withValue(input: Input, place: InputValue, value: Literal | undefined): Input {
  const given = givenValues(input);
  if (value === undefined) given.delete(describePlace(place));
  else given.set(describePlace(place), { ...place, value });
  return { ...input, values: [...given.values()] };
}
