import { Option, type Command } from 'commander';
import { action, OUTPUT, OUTPUT_FLAGS } from '../../platform/cli/common';
import { takeOptimizerArguments } from '../../toolchains/optimizers/optimizer-arguments';

export function addCommands(program: Command): void {
  takeOptimizerArguments(program.command('opt'))
    .description('Optimize a module or a folder of them, as spirv-opt does')
    .usage('FLAGS IN -o FILE\n       spirscope opt FLAGS DIR --out-dir DIR')
    .option(OUTPUT_FLAGS, OUTPUT)
    .addOption(new Option('--out-dir <DIR>', "Where a folder's modules go").conflicts('output'))
    .action(action('opt', () => import('./opt-command'), { output: { form: 'binary', isInPlace: true } }));
}
