import { Option, type Command } from 'commander';
import { GPU_METRICS } from '../../../core/tools/gpu/metrics';
import { action, JSON_HELP, OPTIMIZER, positiveNumber } from '../../platform/cli/common';
import { pictureSize, withSceneOptions } from '../../scenes/options';
import { takeOptimizerArguments } from '../../toolchains/optimizers/optimizer-arguments';
import { withSourceOptions } from '../../sources/options';

export function addCommands(program: Command): void {
  withSceneOptions(
    takeOptimizerArguments(withSourceOptions(program.command('bisect'))),
    'A scene. Every input keeps what it binds and sets',
  )
    .description('Find the pass that crashes, breaks the shader or makes a GPU figure worse')
    .usage('FLAGS IN')
    .option(...OPTIMIZER)
    .option(
      '--test <COMMAND>',
      "Your own check: status 0 is good, 125 skips, any other is bad. The module's path is its last argument, unless it uses $SPIRSCOPE_MODULE",
    )
    .addOption(new Option('--gpu <NAME>', 'Find what makes a figure worse on this target').conflicts('test'))
    .addOption(
      new Option('--metric <NAME>', 'That figure, by default vgprs. Without --gpu it is for the default target')
        .choices([...GPU_METRICS.map(({ name }) => name), 'machineInstructions'])
        .conflicts('test'),
    )
    .addOption(
      new Option('--picture', 'Find the first pass that changes the picture, as `render` draws it').conflicts([
        'test',
        'gpu',
        'metric',
      ]),
    )
    .addOption(
      new Option('--size <WxH>', "Of that picture (default: the scene's, or 512x512)")
        .argParser(pictureSize)
        .implies({ picture: true })
        .conflicts(['test', 'gpu', 'metric']),
    )
    .option('--reproducer <DIR>', 'Save the module before the pass, the flag, the version and the input there')
    .option(
      '--time-limit <SECONDS>',
      'How long that binary, each test and the driver may run (default: 300)',
      positiveNumber,
    )
    .option('--json', JSON_HELP)
    .action(action('bisectCommand', () => import('./bisect-command')));
}
