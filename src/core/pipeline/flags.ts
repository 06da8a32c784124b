import type { PreserveOptions } from '../analysis/pinned-globals';
import { UsageError } from '../base/errors';
import { DEFAULT_MAX_ID_BOUND } from '../base/limits';
import { closestFlag } from '../base/nearest';
import { parseTargetEnv } from '../spirv/target-env';
import type { ReadOptions } from '../verifier/read-module';
import { legalizesHlsl, optionsOfPresets, parsePipeline, PRESET_FLAGS, type PassInvocation } from './pipelines';
import { SPIRV_OPT_PASSES } from './spirv-opt-flags';
import { findPass, PASSES } from './table';

/** What spirv-opt's flags ask for. */
export interface Settings extends PreserveOptions, ReadOptions {
  readonly pipeline: readonly PassInvocation[];
  /** The result must be legal, whatever the input was allowed. */
  readonly legalizesHlsl?: boolean;
  readonly validateAfterAll?: boolean;
  readonly printAll?: boolean;
  readonly timeReport?: boolean;
}

/** A flag that is not a pass. */
export interface OptionFlag {
  /** Without the dashes. */
  readonly name: string;
  /** How the help writes its value, if it takes one. */
  readonly placeholder?: string;
  readonly description: string;
  readonly sets: (value: string) => Partial<Settings>;
}

/** Flags without a value, each with its description. `relaxStructStore` is turned on by `--relax-struct-store`. */
function switches(descriptions: Partial<Record<keyof Settings, string>>): OptionFlag[] {
  return Object.entries(descriptions).map(([setting, description]) => ({
    name: setting.replace(/[A-Z]/g, '-$&').toLowerCase(),
    description,
    sets: () => ({ [setting]: true }),
  }));
}

/** The options that say how a module is read and verified. */
export const VERIFIER_OPTIONS: readonly OptionFlag[] = [
  {
    name: 'target-env',
    placeholder: 'ENV',
    description: 'The rules to verify by, the SPIR-V version of text, and the newest for a binary, such as vulkan1.2',
    sets: (targetEnv) => {
      parseTargetEnv(targetEnv);
      return { targetEnv };
    },
  },
  {
    name: 'max-id-bound',
    placeholder: 'N',
    description: 'Raise the limit on the id bound',
    sets: (value) => ({ maxIdBound: parseIdBound(value) }),
  },
  ...switches({
    beforeHlslLegalization: 'Allow the code that HLSL compilers emit before legalization',
    relaxLogicalPointer: 'Allow variables that hold logical pointers, and functions that return them',
    relaxStructStore: 'Allow a store between distinct struct types that have the same layout',
    relaxBlockLayout: 'Let a vector in a block be aligned as its components are, as from vulkan1.1 on',
    scalarBlockLayout: 'Let all that is in a block be aligned as its scalars are',
    skipBlockLayout: 'Do not check the alignment and overlap of what is in a block',
    uniformBufferStandardLayout: 'Let a uniform buffer be laid out as a storage buffer is',
    workgroupScalarBlockLayout: 'Allow the scalar layout in Workgroup blocks',
  }),
];

/** The switches of spirv-val that spirv-opt lacks, and so only `val` takes. */
export const VALIDATOR_OPTIONS: readonly OptionFlag[] = [
  { name: 'allow-localsizeid', description: 'Allow LocalSizeId before vulkan1.3', sets: () => ({}) },
  ...switches({ allowOffsetTextureOperand: 'Allow the image operand Offset outside gathers in Vulkan' }),
  { name: 'allow-vulkan-32-bit-bitwise', description: 'Allow bit fields of any width in Vulkan', sets: () => ({}) },
];

export const OPTIMIZER_OPTIONS: readonly OptionFlag[] = [
  ...switches({
    preserveBindings: 'Keep unused descriptor bindings',
    preserveInterface: 'Keep unused input and output variables',
    preserveSpecConstants: 'Keep unused specialization constants',
    skipValidation: 'Do not verify the input',
    validateAfterAll: 'Verify the module after each pass',
    printAll: 'Print the module before each pass and after the last',
    timeReport: 'Print the time that each pass took',
  }),
  ...VERIFIER_OPTIONS,
];

/** Tells flags from file names, and writes `--flag value` as `--flag=value`. */
export function splitArguments(args: readonly string[]): { flags: string[]; operands: string[] } {
  const flags: string[] = [];
  const operands: string[] = [];
  for (let i = 0; i < args.length; i++) {
    const arg = args[i];
    if (arg === '--') return { flags, operands: [...operands, ...args.slice(i + 1)] };
    if (arg === '-' || !arg.startsWith('-')) operands.push(arg);
    else flags.push(needsValue(arg) && i + 1 < args.length ? `${arg}=${args[++i]}` : arg);
  }
  return { flags, operands };
}

/** Passes run in the order given. An option holds for all of them, wherever it stands. */
export function parseFlags(args: readonly string[]): Settings {
  const { flags, operands } = splitArguments(args);
  const options: Partial<Settings> = {};
  const passFlags: string[] = [];
  for (const flag of [...flags, ...optionsOfPresets(flags)]) {
    const [head, ...rest] = flag.split('=');
    const option = findOption(head);
    if (option) Object.assign(options, applyOption(option, rest.length > 0 ? rest.join('=') : undefined));
    else if (PRESET_FLAGS.includes(flag) || findPass(nameOf(head))) passFlags.push(flag);
    else throw new UsageError(complaintAboutUnknown(flag));
  }
  if (legalizesHlsl(flags)) Object.assign(options, { legalizesHlsl: true });
  if (operands.length > 0) throw new UsageError(`${operands[0]} is not a flag`);
  return { ...options, pipeline: parsePipeline(passFlags) };
}

/** Those of a run's flags that are our options. The others may be any that another optimizer knows. */
export function optionsAmong(args: readonly string[]): string[] {
  const { flags } = splitArguments(args);
  const implied = optionsOfPresets(flags).filter((option) => !flags.includes(option));
  return [...flags.filter((flag) => findOption(flag.split('=')[0])), ...implied];
}

function nameOf(flag: string): string {
  return flag.startsWith('--') ? flag.slice(2) : '';
}

function findOption(flag: string): OptionFlag | undefined {
  return OPTIMIZER_OPTIONS.find(({ name }) => name === nameOf(flag));
}

function needsValue(flag: string): boolean {
  return Boolean(findOption(flag)?.placeholder ?? findPass(nameOf(flag))?.parameter?.isRequired);
}

function applyOption({ name, placeholder, sets }: OptionFlag, value: string | undefined): Partial<Settings> {
  if (placeholder && !value) throw new UsageError(`--${name} needs an argument: ${placeholder}`);
  if (!placeholder && value !== undefined) throw new UsageError(`--${name} takes no argument`);
  return sets(value ?? '');
}

function parseIdBound(text: string): number {
  const bound = Number(text);
  if (/^(\d+|0x[\da-f]+)$/i.test(text) && bound >= DEFAULT_MAX_ID_BOUND && bound <= 0xffffffff) return bound;
  throw new UsageError(`--max-id-bound needs a 32-bit number of at least ${DEFAULT_MAX_ID_BOUND}, not ${text}`);
}

/** Whether SpirScope has a flag, or the newest spirv-opt that it knows. */
export function isKnownFlag(flag: string): boolean {
  const [head] = flag.split('=');
  const isOwn =
    [...PRESET_FLAGS, '-Oconfig'].includes(head) || (findOption(head) ?? findPass(nameOf(head))) !== undefined;
  return isOwn || SPIRV_OPT_PASSES.has(nameOf(head));
}

/** `otherOptions` are those of the command, which may also be what was meant. */
export function complaintAboutUnknown(flag: string, otherOptions: readonly string[] = []): string {
  const [head] = flag.split('=');
  if (SPIRV_OPT_PASSES.has(nameOf(head)))
    return `${head} is a spirv-opt flag that SpirScope does not have; run it with \`spirscope record --optimizer spirv-opt\``;
  if (head === '-Oconfig') return '-Oconfig=FILE can stand only on the command line';
  const names = [
    ...OPTIMIZER_OPTIONS.map(({ name }) => name),
    ...PASSES.flatMap(({ name, aliases = [] }) => [name, ...aliases]),
    ...SPIRV_OPT_PASSES.keys(),
  ];
  const suggestion = closestFlag(head, [...PRESET_FLAGS, ...otherOptions, ...names.map((name) => `--${name}`)]);
  return `unknown flag ${flag}${suggestion ? `; did you mean ${suggestion}?` : ''}`;
}
