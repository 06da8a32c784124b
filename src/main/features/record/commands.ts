import type { Command } from 'commander';
import { action, JSON_HELP, OPTIMIZER, positiveNumber } from '../../platform/cli/common';
import { withSceneOptions } from '../../scenes/options';
import { takeOptimizerArguments } from '../../toolchains/optimizers/optimizer-arguments';
import { withSourceOptions } from '../../sources/options';

export function addCommands(program: Command): void {
  withSceneOptions(
    takeOptimizerArguments(withSourceOptions(program.command('record'))),
    'A scene to keep with the session',
  )
    .description('Optimize a module, or the shader of a scene, save the run as a session, and print its id')
    .usage('FLAGS IN')
    .option(...OPTIMIZER)
    .option('--time-limit <SECONDS>', 'How long that binary may run (default: 300)', positiveNumber)
    .option('--json', JSON_HELP)
    .action(action('record', () => import('./record-command')));
}
