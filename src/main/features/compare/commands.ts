import type { Command } from 'commander';
import { action, INPUT, JSON_HELP, TARGET_ENV, wholeNumber } from '../../platform/cli/common';

export function addCommands(program: Command): void {
  program
    .command('diff')
    .description('List how two modules differ, whatever their ids and the order of their globals and functions')
    .argument('<A>', INPUT)
    .argument('<B>', INPUT)
    .option('-U, --context <N>', 'How many unchanged instructions to show around a change', wholeNumber, 3)
    .option(...TARGET_ENV)
    .option('--json', JSON_HELP)
    .action(action('diff', () => import('./diff-command')));

  program
    .command('compare')
    .description('Align two sessions, and name the first pass after which they differ')
    .argument('<A>', 'A session', wholeNumber)
    .argument('<B>', 'Another session', wholeNumber)
    .option('--json', JSON_HELP)
    .action(action('compare', () => import('./compare-command')));
}
