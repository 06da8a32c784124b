import type { Command } from 'commander';
import { VALIDATOR_OPTIONS, VERIFIER_OPTIONS } from '../../../core/pipeline/flags';
import { action, checkedTargetEnv, INPUT, JSON_HELP, OUTPUT, OUTPUT_FLAGS } from '../../platform/cli/common';
import { withSourceOptions } from '../../sources/options';

export function addCommands(program: Command): void {
  program
    .command('as')
    .description('Assemble text into a binary')
    .argument('<IN>', 'Assembly text, or - for stdin')
    .option(OUTPUT_FLAGS, OUTPUT, 'out.spv')
    .option(
      '--target-env <ENV>',
      'The environment that decides the SPIR-V version, such as vulkan1.2',
      checkedTargetEnv,
    )
    .option('--preserve-numeric-ids', 'Give ids such as %12 that very number')
    .option('--skip-validation', 'Let undefined ids and an unfinished function through, as spirv-as does')
    .action(action('assembleFile', () => import('./as-command'), { output: { form: 'binary' } }));

  withSourceOptions(program.command('dis'))
    .description('Disassemble a binary')
    .argument('<IN>', INPUT)
    .option(OUTPUT_FLAGS, OUTPUT, '-')
    .option('--raw-id', 'Print ids as numbers')
    .option('--no-header', 'Leave out the header comment')
    .option('--no-indent', 'Do not align the opcodes')
    .option('--no-color', 'Accepted: the text is never coloured')
    .action(action('disassembleFile', () => import('./dis-command'), { output: { form: 'assembly' } }));

  takeVerifierOptions(withSourceOptions(program.command('val')))
    .description('Check a module with the built-in verifier, and with spirv-val if it is installed')
    .argument('<IN>', INPUT)
    .option('--all', 'Print every problem, not only the first')
    .option('--json', JSON_HELP)
    .action(action('val', () => import('./val-command')));
}

/** Commander's name for each option is also its name in `ReadOptions`. */
function takeVerifierOptions(command: Command): Command {
  for (const { name, placeholder, description, sets } of [...VERIFIER_OPTIONS, ...VALIDATOR_OPTIONS]) {
    if (placeholder)
      command.option(`--${name} <${placeholder}>`, description, (value) => Object.values(sets(value))[0]);
    else command.option(`--${name}`, description);
  }
  return command;
}
