import { CommanderError } from 'commander';
import { aboutFile } from '../file-errors';
import { createProgram } from './program';
import { ExitCode, fail } from './terminal';

// A reader such as `head` may leave early. That is no failure, and the work still gets done.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') fail(aboutFile('stdout', error));
});
process.stderr.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') process.exitCode = ExitCode.Failed;
});

/** By default with the process's own arguments. */
export async function runCommandLine(args: readonly string[] = process.argv.slice(2)): Promise<void> {
  try {
    await createProgram().parseAsync(args, { from: 'user' });
  } catch (error) {
    // Commander has printed its own message.
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? ExitCode.Done : ExitCode.Usage;
    else fail(error);
  }
}
