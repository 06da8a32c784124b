import type { Command } from 'commander';
import { action, JSON_HELP, wholeNumber } from '../../platform/cli/common';

export function addCommands(program: Command): void {
  program
    .command('why')
    .description('Tell the life of a value: where it came from, and each step that changed, replaced or removed it')
    .argument('<ID>', 'The session', wholeNumber)
    .argument('<RESULT_ID>', 'The value, such as 12, %12 or a name')
    .option('--pass <N>', 'Take the id or name as it stands after this pass (default: its first meaning)', wholeNumber)
    .option('--json', JSON_HELP)
    .action(action('why', () => import('./why-command')));
}
