import { join } from 'node:path';
import { UsageError } from '../../core/base/errors';
import { writeBinary } from '../../core/spirv/binary';
import { runProgram } from '../platform/processes';
import type { TestResult } from './bisect';
import { withScratchFolder } from '../platform/scratch';
import { checkTemporarySpace, writeTemporaryFile } from '../platform/temporary-space';

/** The module's path reaches the command in the environment, so the shell never reads it as code. */
const MODULE_VARIABLE = 'SPIRSCOPE_MODULE';

/** As with `git bisect run`. */
const SKIP_STATUS = 125;

const QUOTED_LINES = 5;
const QUOTED_CHARACTERS = 1000;

export interface UserTest {
  readonly command: string;
  readonly timeLimitSeconds: number;
}

export function checkTestCommand(command: string): void {
  if (command.trim() === '') throw new UsageError('--test needs a command');
  if (process.platform === 'win32' && command.trim().includes('\n'))
    throw new UsageError('cmd.exe would run only the first line of --test: join the lines with &&, or use a script');
}

function withModule(command: string): string {
  if (command.includes(MODULE_VARIABLE)) return command;
  return `${command.trimEnd()} "${process.platform === 'win32' ? `%${MODULE_VARIABLE}%` : `$${MODULE_VARIABLE}`}"`;
}

/** Runs the user's command on a module. One that hangs has failed, as a wrong shader can hang a GPU. */
export async function runUserTest(
  { command, timeLimitSeconds }: UserTest,
  words: Uint32Array,
  signal: AbortSignal,
): Promise<TestResult> {
  return withScratchFolder(async (folder) => {
    const path = join(folder, 'module.spv');
    await writeTemporaryFile(path, writeBinary(words));
    const env = { ...process.env, [MODULE_VARIABLE]: path };
    const exit = await runProgram(withModule(command), [], { signal, timeLimitSeconds, env, isShellCommand: true });
    if (exit.kind !== 'done') await checkTemporarySpace(folder);
    const said = `${exit.stdout}${exit.stderr}`.trim().slice(-QUOTED_CHARACTERS).split(/\r?\n/).slice(-QUOTED_LINES);
    return {
      mark: exit.kind === 'done' ? 'good' : exit.status === SKIP_STATUS ? 'skip' : 'bad',
      message: said[0] ? `${exit.description}: ${said.join('\n')}` : exit.description,
    };
  });
}
