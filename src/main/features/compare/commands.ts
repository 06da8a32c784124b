import type { Command } from 'commander';
import { checkedTargetEnv, INPUT, JSON_HELP, wholeNumber } from '../../platform/cli/common';
import type { DiffOptions } from './diff-command';

export function addCommands(program: Command): void {
  program
    .command('diff')
    .description('List how two modules differ, whatever their ids and the order of their globals and functions')
    .argument('<A>', INPUT)
    .argument('<B>', INPUT)
    .option('-U, --context <N>', 'How many unchanged instructions to show around a change', wholeNumber, 3)
    .option('--target-env <ENV>', 'The environment that decides the SPIR-V version of text', checkedTargetEnv)
    .option('--json', JSON_HELP)
    .action(async (a: string, b: string, options: DiffOptions) => (await import('./diff-command')).diff(a, b, options));

  program
    .command('compare')
    .description('Align two sessions, and name the first pass after which they differ')
    .argument('<A>', 'A session', wholeNumber)
    .argument('<B>', 'Another session', wholeNumber)
    .option('--json', JSON_HELP)
    .action(async (a: number, b: number, _, command: Command) =>
      (await import('./compare-command')).compare(a, b, command.optsWithGlobals()),
    );
}
