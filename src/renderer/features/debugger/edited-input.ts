import type { Literal } from '../../../core/exec/resources/literals';
import { describePlace, givenValues, type Input, type InputValue } from '../../../core/exec/resources/input';

/** Without a value, the place goes back to what the seed gives it. */
export function withValue(input: Input, place: InputValue, value: Literal | undefined): Input {
  const given = givenValues(input);
  if (value === undefined) given.delete(describePlace(place));
  else given.set(describePlace(place), { ...place, value });
  return { ...input, values: [...given.values()] };
}
