import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import type { Command } from 'commander';
import { UsageError } from '../../../core/base/errors';
import { splitFlagText } from '../../../core/base/flag-text';
import { closestFlag } from '../../../core/base/nearest';
import {
  complaintAboutUnknown,
  isKnownFlag,
  OPTIMIZER_OPTIONS,
  parseFlags,
  splitArguments,
} from '../../../core/pipeline/flags';
import type { Pass } from '../../../core/passes/utils/pass';
import { PASSES } from '../../../core/pipeline/table';
import { checkOthersWith } from '../../platform/cli/unknown-options';
import { withInput } from '../../platform/io';
import { stdout } from '../../platform/terminal';
import type { FlagList } from '../spirv-opt/interface-scopes';
import { isSharedOption, splitExternalArguments } from '../spirv-opt/plan';

const CONFIG_FLAG = '-Oconfig=';

export interface OptimizerArguments {
  readonly input: string;
  /** Checked, and with every `-Oconfig` expanded. */
  readonly flags: readonly string[];
  /** The same for the built-in optimizer, whose options hold for the whole run. */
  readonly builtInFlags: readonly string[];
}

/** How one kind of optimizer reads its flags. */
export interface FlagSyntax {
  readonly split: typeof splitArguments;
  /** Throws a UsageError for a wrong flag. */
  readonly check: (args: readonly string[]) => unknown;
  /** Rewrites the files and the command line, so that they mean the same as one list. */
  readonly scope?: (lists: readonly FlagList[]) => readonly FlagList[];
}

const BUILT_IN_SYNTAX: FlagSyntax = { split: splitArguments, check: parseFlags };

/** Lets a command take spirv-opt's flags. They repeat and their order counts, so commander only passes them on. */
export function takeOptimizerArguments(command: Command): Command {
  return checkOthersWith(command, (args, known) => refuseUnknown(command, args, known))
    .argument('[arguments...]')
    .addHelpText('after', () => flagHelp(command));
}

/** A fork or a newer spirv-opt may know more flags, so it gets each that does not look like a mistake. */
function refuseUnknown(command: Command, args: readonly string[], known: readonly string[]): void {
  const { optimizer, against } = command.opts<{ optimizer?: string; against?: string }>();
  const { flags, operands } = splitExternalArguments(args);
  const mayPassOn = (optimizer ?? against) !== undefined && operands.length === 1;
  const isMistake = (flag: string): boolean => !mayPassOn || closestFlag(flag.split('=')[0], known) !== undefined;
  const unknown = flags.find((flag) => !isKnownFlag(flag) && isMistake(flag));
  if (unknown) throw new UsageError(complaintAboutUnknown(unknown, known));
}

export async function readOptimizerArguments(
  args: readonly string[],
  syntax: FlagSyntax = BUILT_IN_SYNTAX,
): Promise<OptimizerArguments> {
  const { flags: given, operands } = syntax.split(args);
  const isConfig = (flag: string): boolean => flag.startsWith(CONFIG_FLAG) || flag === '-Oconfig';
  syntax.check(given.filter((flag) => !isConfig(flag)));
  if (operands.length === 0) throw new UsageError('no input is given: name a file, or - for stdin');
  const files: FlagList[] = [];
  for (const path of given.filter(isConfig).map((flag) => flag.slice(CONFIG_FLAG.length))) {
    files.push({ name: path, flags: await readConfig(path, syntax) });
  }
  if (operands.length > 1) throw new UsageError(`more than one input is given: ${operands.join(', ')}`);
  const lists = [...files, { name: 'the command line', flags: given.filter((flag) => !isConfig(flag)) }];
  // As in spirv-opt, a file's passes come before those of the command line, but its options are read where it stands.
  const unread = [...files];
  const asRead = given.flatMap((flag) => (isConfig(flag) ? unread.shift()!.flags : flag));
  const merge = (merged: readonly FlagList[]): string[] =>
    withLastValues(
      merged.flatMap(({ flags }) => flags),
      asRead,
    );
  return { input: operands[0], flags: merge(syntax.scope?.(lists) ?? lists), builtInFlags: merge(lists) };
}

/** Of an option that is given several values, the one that was read last holds. */
function withLastValues(flags: readonly string[], asRead: readonly string[]): string[] {
  const nameOf = (flag: string): string => flag.split('=')[0];
  return flags.filter(
    (flag) => !isSharedOption(flag) || flag === asRead.findLast((each) => nameOf(each) === nameOf(flag)),
  );
}

async function readConfig(path: string, syntax: FlagSyntax): Promise<string[]> {
  if (!path) throw new UsageError('-Oconfig needs a file: -Oconfig=FILE');
  const text = await withInput(path, (bytes) => legacyHookDecode(bytes));
  const args = splitFlagText(text);
  try {
    syntax.check(args);
  } catch (cause) {
    throw cause instanceof UsageError ? new UsageError(`${path}: ${cause.message}`, { cause }) : cause;
  }
  return syntax.split(args).flags;
}

function passTerm({ name, parameter }: Pass): string {
  if (!parameter) return `--${name}`;
  return parameter.isRequired ? `--${name}=${parameter.placeholder}` : `--${name}[=${parameter.placeholder}]`;
}

function flagHelp(command: Command): string {
  const sections: Record<string, string[][]> = {
    Pipelines: [
      ['-O', 'The passes for speed'],
      ['-Os', 'The passes for size'],
      ['--legalize-hlsl', "The passes that make an HLSL compiler's output legal for Vulkan. Fails if they cannot"],
      ['-Oconfig=FILE', 'The flags in a file. Its passes run before those of the command line'],
    ],
    'Passes, which run in the order given': PASSES.toSorted((a, b) => a.name.localeCompare(b.name)).flatMap((pass) => [
      [passTerm(pass), pass.description],
      ...(pass.aliases ?? []).map((alias) => [`--${alias}`, `The same as --${pass.name}`]),
    ]),
    "spirv-opt's options": OPTIMIZER_OPTIONS.map(({ name, placeholder, description }) => [
      placeholder ? `--${name}=${placeholder}` : `--${name}`,
      description,
    ]),
  };
  const help = command.createHelp();
  help.prepareContext({ helpWidth: stdout().columns });
  const width = Math.max(...Object.values(sections).flatMap((rows) => rows.map(([term]) => term.length)));
  return Object.entries(sections)
    .map(([title, rows]) =>
      [`\n${title}:`, ...rows.map(([term, text]) => help.formatItem(term, width, text, help))].join('\n'),
    )
    .join('\n');
}
