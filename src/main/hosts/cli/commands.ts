import { InvalidArgumentError, type Command } from 'commander';
import { action } from '../../platform/cli/common';
import { withSourceOptions } from '../../sources/options';

const SHOWN = 'A module, source, or - for stdin, to record with -O; or a folder or a project to analyse';

export function addLaunchCommands(program: Command): void {
  withSourceOptions(program.command('open'))
    .description('Start the desktop app; where it cannot start, serve the workbench to a browser')
    .argument('[IN]', SHOWN)
    .action(action('open', () => import('./launch')));

  withSourceOptions(program.command('serve'))
    .description('Serve the workbench to a browser on this machine, and print its address')
    .argument('[IN]', SHOWN)
    .option('--port <N>', 'The port on 127.0.0.1; 0 picks a free one', portNumber)
    .action(action('serve', () => import('./launch')));
}

function portNumber(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65535) throw new InvalidArgumentError('It must be from 0 to 65535.');
  return Number(text);
}
