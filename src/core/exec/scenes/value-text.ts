// Values as a person types them, on the command line or in a field.
import { InputError } from '../../base/errors';
import type { Literal } from '../resources/literals';
import type { NamedValue } from './scene';

/** What a number cannot hold exactly stays text. */
function literalOf(text: string): Literal {
  if (text === 'true' || text === 'false') return text === 'true';
  const number = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(text) ? Number(text) : NaN;
  const isRounded = /^[-+]?\d+$/.test(text) && !Number.isSafeInteger(number);
  return Number.isFinite(number) && !isRounded && !Object.is(number, -0) ? number : text;
}

/** `1, 0.5, true`, or JSON for lists and objects. */
export function parseValue(name: string, text: string): NamedValue {
  if (!/^\s*[[{]/.test(text)) {
    const literals = text
      .trim()
      .split(/\s*,\s*|\s+/)
      .map(literalOf);
    return literals.length === 1 ? literals[0] : literals;
  }
  try {
    return JSON.parse(text, (_, value: unknown) => value ?? 'null') as NamedValue;
  } catch (cause) {
    throw new InputError(`the value of ${name} starts as JSON, but is none`, { cause });
  }
}
