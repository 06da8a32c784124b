import { CommanderError } from 'commander';
import { createProgram } from './program';
import { ExitCode, fail } from '../../platform/terminal';

/** By default with the process's own arguments. */
export async function runCommandLine(args: readonly string[] = process.argv.slice(2)): Promise<void> {
  try {
    await (await createProgram(args)).parseAsync(args, { from: 'user' });
  } catch (error) {
    // Commander has printed its own message.
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? ExitCode.Done : ExitCode.Usage;
    else fail(error);
  }
}
