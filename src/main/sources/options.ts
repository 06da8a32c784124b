// The options with which a command takes source. Every command line loads this, so it imports nothing large.
import { resolve } from 'node:path';
import { Option, type Command } from 'commander';
import { DEFAULT_VULKAN_VERSION } from '../../core/analysis/source/languages';
import { splitFlagText } from '../../core/base/flag-text';
import { PROJECT_FILE } from './project/locate';

export interface SourceOptions {
  readonly stage?: string;
  readonly entryPoint?: string;
  readonly define?: readonly string[];
  readonly include?: readonly string[];
  readonly vulkan?: string;
  readonly language?: string;
  readonly compiler?: string;
  readonly compilerFlags?: readonly string[];
  readonly sources?: boolean;
  /** Other options of a command, which are the defaults for `entryPoint` and `vulkan`. */
  readonly entry?: string;
  readonly targetEnv?: string;
  /** The settings beside this history say where the compilers are. */
  readonly db?: string;
}

const GROUP = `For GLSL, HLSL and Slang, over what ${PROJECT_FILE} says:`;

const collect = (value: string, earlier: readonly string[] = []): string[] => [...earlier, value];
const collectFlags = (text: string, earlier: readonly string[] = []): string[] => [...earlier, ...splitFlagText(text)];

/** All commands share these objects, so that none costs start-up time for each. */
const OPTIONS = [
  new Option('-D, --define <NAME[=VALUE]>', 'A macro; may be repeated. It pins a permutation').argParser(collect),
  new Option('-I, --include <DIR>', 'A folder of included files; may be repeated').argParser(collect),
  new Option('--stage <STAGE>', 'vert, frag, comp and so on (default: guessed from the name)'),
  new Option('--entry-point <NAME>', 'The function to compile (default: main)'),
  new Option('--language <NAME>', "glsl, hlsl or slang, whatever the file's extension"),
  new Option('--compiler <NAME>', 'glslang, glslc, dxc or slangc (default: the first installed for the language)'),
  new Option('--compiler-flags <FLAGS>', 'More flags for the compiler, in one argument').argParser(collectFlags),
  new Option('--vulkan <VERSION>', `The version to compile for (default: ${DEFAULT_VULKAN_VERSION})`),
].map((option) => option.helpGroup(GROUP));

const SOURCES = new Option(
  '--sources',
  "Compile a folder's source though it also holds modules, as any option above does. A module that is named after a source is then left out",
).helpGroup(GROUP);

export function withSourceOptions(command: Command, { takesFolder = false } = {}): Command {
  for (const option of OPTIONS) command.addOption(option);
  return takesFolder ? command.addOption(SOURCES) : command;
}

export function hasCompileOptions(options: SourceOptions): boolean {
  return OPTIONS.some((option) => options[option.attributeName() as keyof SourceOptions] !== undefined);
}

/** Only these options, as they hold from any folder. */
export function sourceOptionsOf(options: SourceOptions): SourceOptions {
  const { stage, entryPoint, define, include, vulkan, language, compiler, compilerFlags, sources, targetEnv, db } =
    options;
  const folders = include?.map((folder) => resolve(folder));
  return {
    stage,
    entryPoint,
    define,
    include: folders,
    vulkan,
    language,
    compiler,
    compilerFlags,
    sources,
    targetEnv,
    db,
  };
}

/** For a command that has its `--target-env` among the optimizer's flags. */
export function withTargetOf<Options extends SourceOptions>(flags: readonly string[], options: Options): Options {
  return { ...options, targetEnv: flags.findLast((flag) => flag.startsWith('--target-env='))?.split('=')[1] };
}
