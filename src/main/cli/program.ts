import { Command, InvalidArgumentError, Option } from 'commander';
import { version } from '../../../package.json';
import { VERIFIER_OPTIONS } from '../../core/flags';
import { parseTargetEnv } from '../../core/spirv/target-env';
import type { AsOptions } from './commands/as';
import type { DiffOptions } from './commands/diff';
import type { DisOptions } from './commands/dis';
import { addOpenCommand } from './commands/open';
import type { OptOptions } from './commands/opt';
import { addServeCommand } from './commands/serve';
import type { ValOptions } from './commands/val';
import { takeOptimizerArguments } from './optimizer-arguments';

const INPUT = 'A binary, assembly text, or - for stdin';
const OUTPUT_FLAGS = '-o, --output <FILE>';
const OUTPUT = 'The file to write, or - for stdout';
const JSON_HELP = 'Print the result as JSON';

/** Declares the commands. Each is imported only when it runs, so none pays for another's libraries. */
export function createProgram(): Command {
  const program = new Command('spirscope')
    .description('A workbench that shows what an optimizer did to a SPIR-V shader')
    .version(version, '--version', 'Print the version')
    .option('--db <FILE>', 'The history to use in place of the per-user one')
    .helpOption('-h, --help', 'Print this help')
    .helpCommand('help [COMMAND]', 'Print the help of a command')
    .configureHelp({ showGlobalOptions: true, subcommandTerm: (command) => command.name() })
    .exitOverride();
  addModuleCommands(program);
  addHistoryCommands(program);
  addComparingCommands(program);
  addOpenCommand(program);
  addServeCommand(program);
  return program;
}

function addModuleCommands(program: Command): void {
  takeOptimizerArguments(program.command('opt'))
    .description('Optimize a module or a folder of them, as spirv-opt does')
    .usage('FLAGS IN -o FILE\n       spirscope opt FLAGS DIR --out-dir DIR')
    .option(OUTPUT_FLAGS, OUTPUT)
    .addOption(new Option('--out-dir <DIR>', "Where a folder's modules go").conflicts('output'))
    .action(async (args: string[], options: OptOptions) => (await import('./commands/opt')).opt(args, options));

  program
    .command('as')
    .description('Assemble text into a binary')
    .argument('<IN>', 'Assembly text, or - for stdin')
    .option(OUTPUT_FLAGS, OUTPUT, 'out.spv')
    .option(
      '--target-env <ENV>',
      'The environment that decides the SPIR-V version, such as vulkan1.2',
      checkedTargetEnv,
    )
    .option('--preserve-numeric-ids', 'Give ids such as %12 that very number')
    .option('--skip-validation', 'Let undefined ids and an unfinished function through, as spirv-as does')
    .action(async (input: string, options: AsOptions) => (await import('./commands/as')).assembleFile(input, options));

  program
    .command('dis')
    .description('Disassemble a binary')
    .argument('<IN>', INPUT)
    .option(OUTPUT_FLAGS, OUTPUT, '-')
    .option('--raw-id', 'Print ids as numbers')
    .option('--no-header', 'Leave out the header comment')
    .option('--no-indent', 'Do not align the opcodes')
    .option('--no-color', 'Accepted: the text is never coloured')
    .action(async (input: string, options: DisOptions) =>
      (await import('./commands/dis')).disassembleFile(input, options),
    );

  takeVerifierOptions(program.command('val'))
    .description('Check a module with the built-in verifier')
    .argument('<IN>', INPUT)
    .option('--all', 'Print every problem, not only the first')
    .option('--json', JSON_HELP)
    .action(async (input: string, options: ValOptions) => (await import('./commands/val')).val(input, options));
}

function addHistoryCommands(program: Command): void {
  takeOptimizerArguments(program.command('record'))
    .description('Optimize a module, save the run as a session, and print its id')
    .usage('FLAGS IN')
    .option('--optimizer <PATH>', 'A spirv-opt binary to run in place of the built-in optimizer')
    .option('--time-limit <SECONDS>', 'How long that binary may run (default: 300)', positiveNumber)
    .option('--json', JSON_HELP)
    .action(async (args: string[], _, command: Command) =>
      (await import('./commands/record')).record(args, command.optsWithGlobals()),
    );

  program
    .command('sessions')
    .description('List the history, newest first')
    .option('--json', JSON_HELP)
    .action(async (_, command: Command) => (await import('./commands/sessions')).sessions(command.optsWithGlobals()));

  program
    .command('show')
    .description("Write a session's module as it was after a pass or a step")
    .argument('<ID>', 'The session', wholeNumber)
    .requiredOption(OUTPUT_FLAGS, OUTPUT)
    .option('--pass <N>', 'The pass, from 1; 0 is the input (default: the last)', wholeNumber)
    .option('--step <K>', 'The step of that pass, from 1', wholeNumber)
    .action(async (id: number, _, command: Command) =>
      (await import('./commands/show')).show(id, command.optsWithGlobals()),
    );

  program
    .command('why')
    .description('Tell the life of a value: where it came from, and each step that changed, replaced or removed it')
    .argument('<ID>', 'The session', wholeNumber)
    .argument('<RESULT_ID>', 'The value, such as 12, %12 or a name')
    .option('--pass <N>', 'Take the id or name as it stands after this pass (default: its first meaning)', wholeNumber)
    .option('--json', JSON_HELP)
    .action(async (id: number, value: string, _, command: Command) =>
      (await import('./commands/why')).why(id, value, command.optsWithGlobals()),
    );
}

function addComparingCommands(program: Command): void {
  program
    .command('diff')
    .description('List how two modules differ, whatever their ids and the order of their globals and functions')
    .argument('<A>', INPUT)
    .argument('<B>', INPUT)
    .option('-U, --context <N>', 'How many unchanged instructions to show around a change', wholeNumber, 3)
    .option('--target-env <ENV>', 'The environment that decides the SPIR-V version of text', checkedTargetEnv)
    .option('--json', JSON_HELP)
    .action(async (a: string, b: string, options: DiffOptions) =>
      (await import('./commands/diff')).diff(a, b, options),
    );

  program
    .command('compare')
    .description('Align two sessions, and name the first pass after which they differ')
    .argument('<A>', 'A session', wholeNumber)
    .argument('<B>', 'Another session', wholeNumber)
    .option('--json', JSON_HELP)
    .action(async (a: number, b: number, _, command: Command) =>
      (await import('./commands/compare')).compare(a, b, command.optsWithGlobals()),
    );
}

/** Commander's name for each option is also its name in `ReadOptions`. */
function takeVerifierOptions(command: Command): Command {
  for (const { name, placeholder, description, sets } of VERIFIER_OPTIONS) {
    if (placeholder)
      command.option(`--${name} <${placeholder}>`, description, (value) => Object.values(sets(value))[0]);
    else command.option(`--${name}`, description);
  }
  return command;
}

function checkedTargetEnv(name: string): string {
  parseTargetEnv(name);
  return name;
}

function positiveNumber(text: string): number {
  if (!(Number(text) > 0)) throw new InvalidArgumentError('It must be a number above 0.');
  return Number(text);
}

function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}
