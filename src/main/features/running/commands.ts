import type { Command } from 'commander';
import { action, INPUT, inRange, JSON_HELP, seedNumber, TARGET_ENV } from '../../platform/cli/common';
import { withSceneOptions } from '../../scenes/options';
import { withSourceOptions } from '../../sources/options';
import { specOption } from '../../sources/spec-option';

/** An input file can be edited, run and saved again under one name. */
const OUTPUTS = { saveInput: { isInPlace: true } };

const FOLDER_HELP = `
For two folders, --json prints a list of verdicts, each with its file. Two more verdicts exit 1: missing, with onlyIn,
and error.`;

export function addCommands(program: Command): void {
  const run = withSourceOptions(program.command('run'))
    .description('Interpret a shader on a generated input, and print its outputs')
    .argument('<IN>', INPUT)
    .option('--entry <NAME>', 'The entry point, or NAME:Stage (default: the first)')
    .option('--seed <N>', 'Derives every value that the input does not give (default: 1)', seedNumber);
  withSceneOptions(run, 'A scene to run on, or values as --save-input writes them')
    .addOption(specOption('There is a run, and with --json an element of a list,'))
    .option('--save-input <FILE>', 'Write all that the run read, as JSON that can be edited')
    .option(
      '--invocations <N>',
      'How many invocations run (default: a workgroup, a patch, a quad or one)',
      inRange(1, 1024),
    )
    .option('--max-steps <N>', 'End the run after so many instructions (default: 5000000)', inRange(1))
    .option(...TARGET_ENV)
    .option('--json', JSON_HELP)
    .action(action('run', () => import('./run-command'), OUTPUTS));

  const verify = withSourceOptions(program.command('verify'), { takesFolder: true })
    .description('Test whether B behaves as A does, by running both on generated inputs')
    .argument('<A>', `The original. ${INPUT}. Or a folder, whose modules are paired with B's by their paths`)
    .argument('<B>', 'What was made of it. It may define what A leaves undefined')
    .option('--entry <NAME>', 'Only this entry point, or NAME:Stage (default: all)')
    .option('--seed <N>', 'The seed of the first input (default: 1)', seedNumber)
    .option('--inputs <N>', 'How many inputs to try (default: as many as reach new code, within a budget)', inRange(1));
  verify.option(
    '--prove',
    'Ask the solver z3 for a proof, or for an input on which they differ. Only a proof is `same`',
  );
  withSceneOptions(verify, 'Try this input first. Every other keeps what a scene binds and sets')
    .option('--save-input <FILE>', 'Write the input on which they differ, for `run --input`')
    .option('--max-steps <N>', 'End each run after so many instructions', inRange(1))
    .option(...TARGET_ENV)
    .option('--json', JSON_HELP)
    .addHelpText('after', FOLDER_HELP)
    .action(action('verify', () => import('./verify-command'), OUTPUTS));
}
