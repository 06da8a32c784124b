import { UsageError } from '../../../core/base/errors';
import { OPTIMIZER_OPTIONS, parseFlags, splitArguments, type Settings } from '../../../core/pipeline/flags';
import { optionsOfPresets } from '../../../core/pipeline/pipelines';
import { findPass } from '../../../core/pipeline/table';
import type { OptimizerProbe } from './probe';

/** Where a pass prints another name than its flag. */
const FLAG_NAMES: ReadonlyMap<string, string> = new Map([
  ['interp-fixup', 'interpolate-fixup'],
  ['remove-unused-interface-variables-pass', 'remove-unused-interface-variables'],
  ['fix-for-funcall-param', 'fix-func-call-param'],
  ['descriptor-compososite-scalar-replacement', 'descriptor-composite-scalar-replacement'],
]);
const PASS_WITHOUT_FLAG = 'dedupe-interlock-invocation';
/** The name of the only pass of a session without any, if reading and writing alone changed the module. */
export const NO_PASS = 'read-and-write';
export const PEELING_THRESHOLD = '--loop-peeling-threshold';
/** Beyond those that the built-in optimizer shares, the flags whose value may be the next argument. */
export const VALUE_FLAGS = [
  '--convert-to-sampled-image',
  '--loop-fission',
  '--loop-fusion',
  '--loop-unroll-partial',
  PEELING_THRESHOLD,
];
/** Ends a pass flag for which `--preserve-interface` holds, in a run where it does not hold for all. */
export const PRESERVING = '+preserve-interface';
/** A run that is only made to see a module needs none of these. */
export const WATCHING_FLAGS = ['--print-all', '--time-report', '--validate-after-all'];

export interface PassName {
  readonly name: string;
  readonly argument: string | undefined;
}

interface PlannedPass {
  /** A flag without its dashes, or a printed name. */
  readonly text: string;
  /** The pass flags of a run that ends with it, if there are such. */
  readonly prefix: readonly string[] | undefined;
  /** PRESERVING or nothing. */
  readonly ending: string;
}

/** Like `splitArguments`, for the flags of any spirv-opt. */
export function splitExternalArguments(args: readonly string[]): ReturnType<typeof splitArguments> {
  const joined: string[] = [];
  for (let i = 0; i < args.length; i++) {
    joined.push(VALUE_FLAGS.includes(args[i]) && i + 1 < args.length ? `${args[i]}=${args[++i]}` : args[i]);
  }
  return splitArguments(joined);
}

/** Whether the binary knows a flag is for it to say. This refuses what would make it read or write another file. */
export function externalFlags(args: readonly string[]): string[] {
  const { flags, operands } = splitExternalArguments(args);
  const misfit = flags.find((flag) => /^(-o|-h$|--help$|--version$)/.test(flag));
  if (misfit) throw new UsageError(`${misfit} has no place in a recorded run`);
  if (operands.length > 0) throw new UsageError(`${operands[0]} is not a flag`);
  if (flags.some((flag) => flag.startsWith('-Oconfig'))) {
    throw new UsageError('-Oconfig=FILE can stand only on the command line');
  }
  return flags;
}

function splitName(text: string): PassName {
  const [head, ...rest] = text.split('=');
  const name = FLAG_NAMES.get(head) ?? findPass(head)?.name ?? head;
  return { name, argument: rest.length > 0 ? rest.join('=') : undefined };
}

/** The flag for a pass as the binary prints it. */
export function passFlagOf(text: string): string {
  const { name, argument } = splitName(text);
  return argument === undefined ? `--${name}` : `--${name}=${argument}`;
}

export function isSharedOption(flag: string): boolean {
  return OPTIMIZER_OPTIONS.some(({ name }) => `--${name}` === flag.split('=')[0]);
}

export function isOption(flag: string): boolean {
  return isSharedOption(flag) || flag.startsWith(PEELING_THRESHOLD);
}

export function withoutEnding(flag: string): string {
  return flag.endsWith(PRESERVING) ? flag.slice(0, -PRESERVING.length) : flag;
}

export function hasFlag(pass: string): boolean {
  return pass !== PASS_WITHOUT_FLAG;
}

/** The options that presets among the flags turn on. */
export function impliedOptions(flags: readonly string[]): string[] {
  return optionsOfPresets(flags.map(withoutEnding));
}

/** For reading and verifying modules as a run with these flags would. */
export function settingsOf(flags: readonly string[]): Settings {
  // A newer binary may know an environment that SpirScope does not.
  const isTargetEnv = (flag: string): boolean => flag.startsWith('--target-env=');
  return {
    ...parseFlags([...flags.filter((flag) => isSharedOption(flag) && !isTargetEnv(flag)), ...impliedOptions(flags)]),
    targetEnv: flags.findLast(isTargetEnv)?.split('=')[1],
  };
}

/** The passes that some flags stand for in one binary. */
export class Plan {
  readonly settings: Settings;
  private readonly passes: PlannedPass[] = [];
  private readonly options: string[];

  constructor(flags: readonly string[], probe: OptimizerProbe) {
    this.options = flags.filter((flag) => isOption(flag) && !WATCHING_FLAGS.includes(flag));
    this.options.push(...impliedOptions(flags));
    this.settings = settingsOf(flags);
    const passFlags = flags.filter((flag) => !isOption(flag));
    passFlags.forEach((given, index) => {
      const flag = withoutEnding(given);
      const ending = given.slice(flag.length);
      const preset = probe.flags.find((known) => known.flag === flag)?.passes ?? [];
      for (let count = 1; count < preset.length; count++) {
        const part = preset.slice(0, count);
        const flagged = [...passFlags.slice(0, index), ...part.map((text) => passFlagOf(text) + ending)];
        const prefix = part.includes(PASS_WITHOUT_FLAG) ? undefined : flagged;
        this.passes.push({ text: part[count - 1], prefix, ending });
      }
      const text = preset.at(-1) ?? flag.replace(/^-+/, '');
      this.passes.push({ text, prefix: passFlags.slice(0, index + 1), ending });
    });
  }

  get length(): number {
    return this.passes.length;
  }

  /** What a flag for a pass must end with, to act as it did in this run. */
  endingOf(pass: number): string {
    return this.passes.at(pass - 1)?.ending ?? '';
  }

  /** The flags of a run that stops after a pass, which counts from 1. */
  flagsUpTo(pass: number): string[] | undefined {
    const prefix = this.passes.at(pass - 1)?.prefix;
    return prefix && [...this.options, ...prefix];
  }

  /**
   * The user's flag, since several flags print the same name, with the argument that the binary filled in. Only
   * the printed name is left if a flag turned out to run no pass or several.
   */
  nameOf(pass: number, printed: string | undefined, isReliable = true): PassName {
    const planned = isReliable ? this.passes.at(pass - 1)?.text : undefined;
    const { name, argument } = splitName(planned ?? printed ?? 'unknown');
    return { name, argument: argument ?? splitName(printed ?? '').argument };
  }
}
