import { Option, type Command } from 'commander';
import { action, INPUT, OUTPUT, OUTPUT_FLAGS, TARGET_ENV } from '../../platform/cli/common';
import { withSourceOptions } from '../../sources/options';

export function addCommands(program: Command): void {
  withSourceOptions(program.command('decompile'))
    .description('Write a module as source')
    .argument('<IN>', INPUT)
    .option(OUTPUT_FLAGS, OUTPUT, '-')
    .addOption(
      new Option('--as <LANGUAGE>', 'The language; hlsl and msl need spirv-cross')
        .choices(['glsl', 'hlsl', 'msl'])
        .default('glsl'),
    )
    .option('--entry <NAME>', 'The entry point, if not the first')
    .option(...TARGET_ENV)
    .action(action('decompile', () => import('./decompile-command'), { output: { form: 'source' } }));
}
