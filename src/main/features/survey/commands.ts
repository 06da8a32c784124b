import { InvalidArgumentError, Option, type Command } from 'commander';
import { SURVEY_METRIC_NAMES } from '../../../core/tools/survey/metrics';
import { fromOption, NO_SAVE } from '../../folders/options';
import { action, JSON_HELP, OUTPUT, OUTPUT_FLAGS, positiveNumber } from '../../platform/cli/common';
import { takeOptimizerArguments } from '../../toolchains/optimizers/optimizer-arguments';
import { withSourceOptions } from '../../sources/options';

export function addCommands(program: Command): void {
  takeOptimizerArguments(withSourceOptions(program.command('survey'), { takesFolder: true }))
    .description('Run two optimizers over a folder, and count the modules that the first helped and hurt')
    .usage('FLAGS DIR --against PATH | --from ID')
    .option(
      '--optimizer <PATH>',
      'The one under test: a spirv-opt binary, its name in the settings, or builtin (default)',
    )
    .option('--against <PATH>', 'The baseline, named in the same way')
    .option('--against-flags <FLAGS>', "The baseline's flags, in one argument, if they are not FLAGS")
    .option('--gpu <NAME>', "Also get this target's real figures. A GPU metric alone takes the default target")
    .addOption(
      new Option('--metric <NAME>', 'What to judge by (default: totalInstructions, or with --gpu vgprs)').choices(
        SURVEY_METRIC_NAMES,
      ),
    )
    .option('--threshold <PERCENT>', 'Exit 1 if a module is worse by more than this, or newly fails', percentage)
    .option(
      '--total-threshold <PERCENT>',
      'Exit 1 if the total is worse by more than this, or a module newly fails',
      percentage,
    )
    .option('--time-limit <SECONDS>', 'How long a binary may run on one module (default: 300)', positiveNumber)
    .option('--json', JSON_HELP)
    .addOption(new Option('--csv', 'Print a row of CSV for each module').conflicts('json'))
    .option(OUTPUT_FLAGS, `${OUTPUT}; .csv and .json choose the format`, '-')
    .addOption(fromOption(['optimizer', 'against', 'againstFlags', 'timeLimit', 'gpu']))
    .option(...NO_SAVE)
    .action(action('survey', () => import('./survey-command')));
}

function percentage(text: string): number {
  if (!/^(\d+\.?\d*|\.\d+)%?$/.test(text)) throw new InvalidArgumentError('It must be a percentage from 0 up.');
  return parseFloat(text);
}
