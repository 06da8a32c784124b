import type { Command } from 'commander';
import { JSON_HELP, positiveNumber } from '../../platform/cli/common';
import { takeOptimizerArguments } from '../../toolchains/optimizers/optimizer-arguments';

export function addCommands(program: Command): void {
  takeOptimizerArguments(program.command('record'))
    .description('Optimize a module, save the run as a session, and print its id')
    .usage('FLAGS IN')
    .option(
      '--optimizer <PATH>',
      'A spirv-opt binary, or its name in the settings, to run in place of the built-in optimizer',
    )
    .option('--time-limit <SECONDS>', 'How long that binary may run (default: 300)', positiveNumber)
    .option('--json', JSON_HELP)
    .action(async (args: string[], _, command: Command) =>
      (await import('./record-command')).record(args, command.optsWithGlobals()),
    );
}
