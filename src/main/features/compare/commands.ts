import { Option, type Command } from 'commander';
import { DRIVER_METRIC_NAMES } from '../../../core/tools/gpu/driver-metrics';
import { action, INPUT, JSON_HELP, TARGET_ENV, wholeNumber } from '../../platform/cli/common';
import { withSourceOptions } from '../../sources/options';

export function addCommands(program: Command): void {
  withSourceOptions(program.command('diff'), { takesFolder: true })
    .description('List how two modules differ, whatever their ids and the order of their globals and functions')
    .argument('<A>', `${INPUT}. Or a folder, whose modules are paired with B's by their paths`)
    .argument('<B>', INPUT)
    .option('-U, --context <N>', 'How many unchanged lines to show around a change', wholeNumber, 3)
    .option('--source', 'Compare them as decompiled GLSL, by lines and tokens')
    .option(...TARGET_ENV)
    .option('--json', JSON_HELP)
    .addHelpText(
      'after',
      '\nFor two folders, --json prints a list. Each element has its file, and may have onlyIn or error.',
    )
    .action(action('diff', () => import('./diff-command')));

  program
    .command('compare')
    .description('Align two sessions, and name the first pass after which they differ')
    .argument('<A>', 'A session', wholeNumber)
    .argument('<B>', 'Another session', wholeNumber)
    .option('--gpu <NAME>', "Add this target's real figures")
    .addOption(
      new Option(
        '--metric <NAME>',
        'The one to show for each pass, by default vgprs. Alone it takes the default target',
      ).choices(DRIVER_METRIC_NAMES),
    )
    .option('--json', JSON_HELP)
    .action(action('compare', () => import('./compare-command')));
}
