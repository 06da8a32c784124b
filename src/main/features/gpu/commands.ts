import { Option, type Command } from 'commander';
import { action, JSON_HELP, positiveNumber, TARGET_ENV } from '../../platform/cli/common';
import { withSourceOptions } from '../../sources/options';
import { specOption } from '../../sources/spec-option';

export function addCommands(program: Command): void {
  withSourceOptions(program.command('isa'), { takesFolder: true })
    .description("Show a GPU driver's statistics and machine code, with or without the GPU")
    .argument('[IN]', 'A module, source, a folder of them, a spirscope.json, or - for stdin')
    .option('--gpu <NAME>', 'The target; by default that of the settings, or else the first')
    .addOption(new Option('--list', 'List the targets').conflicts('gpu'))
    .addOption(specOption('There are figures'))
    .option('--code', 'Show the machine code; the default for one module')
    .option('--no-code', 'Leave it out; the default for a folder')
    .option('--time-limit <SECONDS>', 'How long the driver may take for an entry point (default: 300)', positiveNumber)
    .option(...TARGET_ENV)
    .option('--json', JSON_HELP)
    .action(action('isa', () => import('./isa-command')));
}
