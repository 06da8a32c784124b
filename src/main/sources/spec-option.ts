// Every command line loads this, so it imports nothing large.
import { InvalidArgumentError, Option } from 'commander';
import { MAX_SPECIALIZATIONS } from '../../core/base/limits';
import type { SpecChoices } from '../../core/tools/specialize/choices';

export interface SpecOptions {
  readonly spec?: SpecChoices;
}

/** `results` says what each combination gives. */
export function specOption(results: string): Option {
  const help = `Values for a specialization constant, by name or id; the others keep their defaults. Repeatable. ${results} for each combination, up to ${MAX_SPECIALIZATIONS}`;
  return new Option('--spec <NAME=V,V,…>', help).argParser(addChoices);
}

function addChoices(text: string, earlier: SpecChoices = {}): SpecChoices {
  const [, name = '', list = ''] = /^([^=]*)=([^=]*)$/.exec(text) ?? [];
  const [key, values] = [name.trim(), list.split(',').map((value) => value.trim())];
  if (!key || !values.every((value) => /^[\w.+-]+$/.test(value)))
    throw new InvalidArgumentError('It must be one name or id and its values, such as LIGHTS=4,48.');
  return { ...earlier, [key]: [...new Set([...(Object.hasOwn(earlier, key) ? earlier[key] : []), ...values])] };
}
