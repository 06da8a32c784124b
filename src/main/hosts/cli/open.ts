import type { Command } from 'commander';
import { takeCompilerFlags } from '../../toolchains/compilers/compiler-flags';

export function addOpenCommand(program: Command): void {
  takeCompilerFlags(program.command('open'))
    .description('Start the desktop app; where it cannot start, serve the workbench to a browser')
    .argument('[IN]', 'A module, or GLSL, HLSL or Slang, to record with -O and to show, or - for stdin')
    .action(async (input: string | undefined, _, command: Command) =>
      (await import('./launch')).open(input, command.optsWithGlobals()),
    );
}
