import { InvalidArgumentError, type Command } from 'commander';
import { parseTargetEnv } from '../../../core/spirv/target-env';
import type { OutputTraits } from '../output-guard';

export const INPUT = 'A binary, assembly text, a C array, source, or - for stdin';
export const OUTPUT_FLAGS = '-o, --output <FILE>';
export const OUTPUT = 'The file to write, or - for stdout';
export const JSON_HELP = 'Print the result as JSON';
export const TARGET_ENV = [
  '--target-env <ENV>',
  'The environment that decides the SPIR-V version of text',
  checkedTargetEnv,
] as const;
export const OPTIMIZER = [
  '--optimizer <PATH>',
  'A spirv-opt binary, or its name in the settings, to run in place of the built-in optimizer',
] as const;

/** What a command writes, by the option that names the file. */
export type Outputs = Readonly<Record<string, OutputTraits | ((path: string) => OutputTraits)>>;

/**
 * A command's work: the function that a module exports as `name`. It gets the arguments, and then all options. Its
 * outputs are checked first. An `-o` that is not listed replaces no input, shader or session.
 */
export function action<Name extends string>(
  name: Name,
  load: () => Promise<Record<NoInfer<Name>, (...args: never) => Promise<void>>>,
  outputs: Outputs = {},
): (this: Command) => Promise<void> {
  return async function () {
    const options = this.optsWithGlobals<Partial<Record<string, string>>>();
    const [{ startGuarding }, { claimOutput }] = [await import('../output-guard'), await import('../io')];
    startGuarding(options.db);
    for (const [option, traits] of Object.entries<Outputs[string]>({ output: {}, ...outputs })) {
      const path = options[option];
      if (path !== undefined) await claimOutput(path, typeof traits === 'function' ? traits(path) : traits);
    }
    await (await load())[name](...([...(this.processedArgs as unknown[]), options] as never));
  };
}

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

export function inRange(low: number, high = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    const number = wholeNumber(text);
    if (number < low || number > high) throw new InvalidArgumentError(`It must be from ${low} to ${high}.`);
    return number;
  };
}

export const seedNumber = inRange(0, 2 ** 31 - 1);
