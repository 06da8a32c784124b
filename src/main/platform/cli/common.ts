import { InvalidArgumentError } from 'commander';
import { parseTargetEnv } from '../../../core/spirv/target-env';

export const INPUT = 'A binary, assembly text, or - for stdin';
export const OUTPUT_FLAGS = '-o, --output <FILE>';
export const OUTPUT = 'The file to write, or - for stdout';
export const JSON_HELP = 'Print the result as JSON';

export function checkedTargetEnv(name: string): string {
  parseTargetEnv(name);
  return name;
}

export function positiveNumber(text: string): number {
  if (!(Number(text) > 0)) throw new InvalidArgumentError('It must be a number above 0.');
  return Number(text);
}

export function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}
