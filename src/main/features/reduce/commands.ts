import { InvalidArgumentError, Option, type Command } from 'commander';
import { SURVEY_METRIC_NAMES } from '../../../core/tools/survey/metrics';
import { action, JSON_HELP, OPTIMIZER, OUTPUT_FLAGS, positiveNumber, wholeNumber } from '../../platform/cli/common';
import { withSceneOptions } from '../../scenes/options';
import { takeOptimizerArguments } from '../../toolchains/optimizers/optimizer-arguments';
import { withSourceOptions } from '../../sources/options';

export function addCommands(program: Command): void {
  withSceneOptions(
    takeOptimizerArguments(withSourceOptions(program.command('reduce'))),
    'A scene in which to look for a change of behaviour',
  )
    .description('Shrink a shader, its flags and its input to the least that still shows the fault')
    .usage('FLAGS IN -o OUT')
    .requiredOption(OUTPUT_FLAGS, 'The binary to write, or - for stdout. It always holds the best module so far')
    .option(...OPTIMIZER)
    .option(
      '--test <COMMAND>',
      'Your own check, as for bisect: it passes on the module, and fails on its output with the same status. Without FLAGS, it fails on the module itself',
    )
    .addOption(
      new Option('--against <PATH>', 'The fault is a worse figure than this optimizer gets, or builtin').conflicts(
        'test',
      ),
    )
    .option('--against-flags <FLAGS>', "That optimizer's flags, in one argument, if they are not FLAGS")
    .addOption(
      new Option(
        '--metric <NAME>',
        "That figure (default: totalInstructions, or with --gpu vgprs). Without --against, it is worse than the input's",
      )
        .choices(SURVEY_METRIC_NAMES)
        .conflicts('test'),
    )
    .addOption(new Option('--gpu <NAME>', "The target for a driver's figure, if not the default one").conflicts('test'))
    .option('--reproducer <DIR>', 'Save a bug report there, with the module and its input')
    .option(
      '--time-limit <SECONDS>',
      'How long the optimizer and each test may run; longer is a hang (default: 300)',
      positiveNumber,
    )
    .option('--stop-after <SECONDS>', 'End with the best module so far after this long, as Ctrl+C does', positiveNumber)
    .option(
      '--jobs <N>',
      'How many candidates to test at once (default: one for each core, or 1 with --test)',
      jobCount,
    )
    .option('--json', JSON_HELP)
    .action(action('reduceCommand', () => import('./reduce-command'), { output: { form: 'binary' } }));
}

function jobCount(text: string): number {
  if (wholeNumber(text) === 0) throw new InvalidArgumentError('It must be 1 or more.');
  return Number(text);
}
