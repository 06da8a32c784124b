import type { Command } from 'commander';
import { action, JSON_HELP, OPTIMIZER, positiveNumber } from '../../platform/cli/common';
import { takeOptimizerArguments } from '../../toolchains/optimizers/optimizer-arguments';

export function addCommands(program: Command): void {
  takeOptimizerArguments(program.command('bisect'))
    .description('Find the first pass that crashes, makes the module invalid or changes what the shader does')
    .usage('FLAGS IN')
    .option(...OPTIMIZER)
    .option(
      '--test <COMMAND>',
      "Your own check: status 0 is good, 125 skips, any other is bad. The module's path is its last argument, unless it uses $SPIRSCOPE_MODULE",
    )
    .option('--reproducer <DIR>', 'Save the module before the pass, the flag, the version and the input there')
    .option('--time-limit <SECONDS>', 'How long that binary, and each test, may run (default: 300)', positiveNumber)
    .option('--json', JSON_HELP)
    .action(action('bisectCommand', () => import('./bisect-command')));
}
