import { Option, type Command } from 'commander';
import { isCodeName } from '../../../core/base/code-file';
import { action, OUTPUT, OUTPUT_FLAGS } from '../../platform/cli/common';
import { takeOptimizerArguments } from '../../toolchains/optimizers/optimizer-arguments';
import { withSourceOptions } from '../../sources/options';

export function addCommands(program: Command): void {
  takeOptimizerArguments(withSourceOptions(program.command('opt'), { takesFolder: true }))
    .description('Optimize a module, source or a folder of them, as spirv-opt does')
    .usage('FLAGS IN -o FILE\n       spirscope opt FLAGS DIR --out-dir DIR')
    .option(OUTPUT_FLAGS, `${OUTPUT}. From a header to a header, each array is rewritten in place`)
    .addOption(new Option('--out-dir <DIR>', "Where a folder's modules go").conflicts('output'))
    .action(
      action('opt', () => import('./opt-command'), {
        output: (path) => ({ form: isCodeName(path) ? 'array' : 'binary', isInPlace: true }),
      }),
    );
}
