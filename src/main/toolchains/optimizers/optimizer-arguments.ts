import type { Command } from 'commander';
import { UsageError } from '../../../core/base/errors';
import { splitFlagText } from '../../../core/base/flag-text';
import { OPTIMIZER_OPTIONS, parseFlags, splitArguments } from '../../../core/pipeline/flags';
import type { Pass } from '../../../core/passes/utils/pass';
import { PASSES } from '../../../core/pipeline/table';
import { withInput } from '../../platform/io';
import { stdout } from '../../platform/terminal';

const CONFIG_FLAG = '-Oconfig=';

export interface OptimizerArguments {
  readonly input: string;
  /** Checked, and with every `-Oconfig` expanded. */
  readonly flags: readonly string[];
}

/** How one kind of optimizer reads its flags. */
export interface FlagSyntax {
  readonly split: typeof splitArguments;
  /** Throws a UsageError for a wrong flag. */
  readonly check: (args: readonly string[]) => unknown;
}

const BUILT_IN_SYNTAX: FlagSyntax = { split: splitArguments, check: parseFlags };

/** Lets a command take spirv-opt's flags. They repeat and their order counts, so commander only passes them on. */
export function takeOptimizerArguments(command: Command): Command {
  return command
    .argument('[arguments...]')
    .allowUnknownOption()
    .addHelpText('after', () => flagHelp(command));
}

export async function readOptimizerArguments(
  args: readonly string[],
  syntax: FlagSyntax = BUILT_IN_SYNTAX,
): Promise<OptimizerArguments> {
  const { flags: given, operands } = syntax.split(args);
  const isConfig = (flag: string): boolean => flag.startsWith(CONFIG_FLAG) || flag === '-Oconfig';
  const direct = given.filter((flag) => !isConfig(flag));
  syntax.check(direct);
  if (operands.length === 0) throw new UsageError('no input is given: name a file, or - for stdin');
  // As in spirv-opt, a file's passes come before those of the command line, wherever its flag stands.
  const configured = await Promise.all(
    given.filter(isConfig).map((flag) => readConfig(flag.slice(CONFIG_FLAG.length), syntax)),
  );
  if (operands.length > 1) throw new UsageError(`more than one input is given: ${operands.join(', ')}`);
  return { input: operands[0], flags: [...configured.flat(), ...direct] };
}

async function readConfig(path: string, syntax: FlagSyntax): Promise<string[]> {
  if (!path) throw new UsageError('-Oconfig needs a file: -Oconfig=FILE');
  const text = await withInput(path, (bytes) => new TextDecoder().decode(bytes));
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
