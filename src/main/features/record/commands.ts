import type { Command } from 'commander';
import { action, JSON_HELP, OPTIMIZER, positiveNumber } from '../../platform/cli/common';
import { takeOptimizerArguments } from '../../toolchains/optimizers/optimizer-arguments';

export function addCommands(program: Command): void {
  takeOptimizerArguments(program.command('record'))
    .description('Optimize a module, save the run as a session, and print its id')
    .usage('FLAGS IN')
    .option(...OPTIMIZER)
    .option('--time-limit <SECONDS>', 'How long that binary may run (default: 300)', positiveNumber)
    .option('--json', JSON_HELP)
    .action(action('record', () => import('./record-command')));
}
