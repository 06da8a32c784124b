import { InvalidArgumentError, Option, type Command } from 'commander';
import type { Subject } from '../../../core/tools/picture';
import { action, INPUT, inRange, JSON_HELP, OUTPUT_FLAGS, seedNumber, TARGET_ENV } from '../../platform/cli/common';
import { pictureSize, withSceneOptions } from '../../scenes/options';
import { withSourceOptions } from '../../sources/options';
import { specOption } from '../../sources/spec-option';

const MORE_HELP = `
A fragment shader alone covers the picture. Its input at location 0 runs from (0, 0, 1, 1) at the top left to
(1, 1, 1, 1), and so do its others, except that by name a normal is (0, 0, 1), a tangent (1, 0, 0, 1), a colour white,
and a position runs from -1 to 1. Integers are 0. --set overrides any of them.

A vertex shader draws the scene's mesh, by default a sphere, or three vertices if it reads no attribute. Without a
fragment shader each triangle is grey, the lighter the more it faces you.

A compute shader shows the first image that it writes. If that is not bound, it has the picture's size. The groups
cover it.

The exit status is 1 if a pixel, vertex or invocation failed. The picture is still written.`;

function subject(text: string): Subject {
  if (text === 'steps') return { kind: 'steps' };
  if (/^%\d+$/.test(text)) return { kind: 'value', id: Number(text.slice(1)) };
  if (/^\d+$/.test(text)) return { kind: 'output', location: Number(text) };
  throw new InvalidArgumentError('It must be a location, a value such as %42, or steps.');
}

export function addCommands(program: Command): void {
  const render = withSourceOptions(program.command('render'))
    .description('Draw the picture of a fragment, vertex or compute shader, without a GPU')
    .argument('<IN|SCENE>', `${INPUT}; or a .json scene that names its shader`)
    .requiredOption(OUTPUT_FLAGS, 'A .png, an .exr, a .raw (RGBA as 32-bit floats, top row first), or - for stdout')
    .addOption(new Option('--format <FORMAT>', "In place of the output's ending").choices(['png', 'exr', 'raw']))
    .option('--size <WxH>', "In pixels (default: the scene's, or 512x512)", pictureSize);
  withSceneOptions(render, 'A scene to draw IN with')
    .addOption(
      specOption('There is a picture, such as out.N=4.png if there are several, and with --json an element of a list,'),
    )
    .option('--entry <NAME>', 'The entry point, or NAME:Stage (default: the first, or a vertex and a fragment shader)')
    .option('--seed <N>', 'Derives every value that the scene does not give (default: 1)', seedNumber)
    .option('--show <WHAT>', "An output's location, a value such as %42, or steps (default: the first output)", subject)
    .addOption(
      new Option('--engine <ENGINE>', 'The interpreter is the reference, and far slower').choices([
        'compiled',
        'interpreter',
      ]),
    )
    .option('--max-steps <N>', 'An invocation fails after so many instructions (default: 1000000)', inRange(1))
    .option(...TARGET_ENV)
    .option('--json', JSON_HELP)
    .addHelpText('after', MORE_HELP)
    .action(action('render', () => import('./render-command')));
}
