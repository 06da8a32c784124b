import { spawn, type ChildProcess, type SpawnOptions, type SpawnSyncReturns } from 'node:child_process';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Readable } from 'node:stream';
import crossSpawn from 'cross-spawn';
import { InputError } from '../../core/base/errors';
import { aboutFile } from './file-errors';
import { programAt, toolEnvironment } from './find-tools';
import { newProcessTree, type ProcessTree } from './process-tree';

export interface ProgramOptions {
  readonly signal?: AbortSignal;
  readonly timeLimitSeconds: number;
  /** Where it runs. */
  readonly folder?: string;
  readonly env?: NodeJS.ProcessEnv;
  /** The path is a command line that the user typed, and nothing else is in it. */
  readonly isShellCommand?: boolean;
  /** Takes stderr piece by piece, in place of `Exit.stderr`. The time limit stands still meanwhile. */
  readonly onStderr?: (text: string) => void | Promise<void>;
}

export interface Exit {
  readonly kind: 'done' | 'error' | 'crash' | 'time-limit';
  /** To follow the program's name, such as "was killed by SIGSEGV". */
  readonly description: string;
  /** Null if a signal ended it. */
  readonly status: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

/** Of a program that prints without end, only so much is kept. */
const MAX_KEPT_CHARACTERS = 1 << 18;
/** On Windows an exception ends a process with a status from here up. */
const FIRST_EXCEPTION_STATUS = 0xc0000000;
export const MAX_TIMER_MILLISECONDS = 2 ** 31 - 1;
/** How long the output of a killed program is still read. One that has left its tree can hold the pipes open for ever. */
const LAST_OUTPUT_MILLISECONDS = 1000;

/**
 * Runs a program, by default without a shell: its arguments stay text, also for a batch file. When this returns or
 * throws, the program has ended. The signal and the time limit also end all that it has started.
 */
export async function runProgram(path: string, args: readonly string[], options: ProgramOptions): Promise<Exit> {
  options.signal?.throwIfAborted();
  const { folder: cwd, env, isShellCommand } = options;
  const tree = newProcessTree();
  try {
    const common: SpawnOptions = { ...tree.spawnOptions, cwd, stdio: ['ignore', 'pipe', 'pipe'] };
    // Not through cross-spawn, which takes a shell's status 1 for a missing program.
    const child = isShellCommand
      ? spawn(path, { ...common, env, shell: true })
      : crossSpawn(programFile(path, args), args, { ...common, env: toolEnvironment(env) });
    tree.adopt(child);
    await once(child, 'spawn');
    return await watch(child as PipedChild, tree, options);
  } catch (error) {
    throw (error as NodeJS.ErrnoException).syscall?.startsWith('spawn') ? aboutFile(path, error) : error;
  } finally {
    tree.release();
  }
}

/** For a short question, where the caller cannot await. */
export function runProgramSync(
  path: string,
  args: readonly string[],
  { input, timeLimitSeconds }: { readonly input?: Uint8Array; readonly timeLimitSeconds: number },
): SpawnSyncReturns<string> {
  const timeout = timeLimitSeconds * 1000;
  return crossSpawn.sync(path, args, { input, timeout, encoding: 'utf8', env: toolEnvironment(), windowsHide: true });
}

/** On Windows, cmd.exe would be handed any other file, and would open it in whatever program shows its kind. */
function programFile(path: string, args: readonly string[]): string {
  if (process.platform !== 'win32') return path;
  const file = programAt(resolve(path));
  if (!file) {
    const exists = statSync(path, { throwIfNoEntry: false });
    throw new InputError(`${path}: ${exists ? 'not a program' : 'no such file or directory'}`);
  }
  if (/\.(cmd|bat)$/i.test(file) && args.some((arg) => /[\r\n]/.test(arg)))
    throw new InputError(`${path}: a batch file cannot take an argument with a line break`);
  return file;
}

type PipedChild = ChildProcess & { readonly stdout: Readable; readonly stderr: Readable };

async function watch(child: PipedChild, tree: ProcessTree, options: ProgramOptions): Promise<Exit> {
  const { signal, timeLimitSeconds, onStderr } = options;
  const closed = new Promise((resolve) => child.once('close', resolve));
  const output = { stdout: '', stderr: '' };
  const keep = (stream: keyof typeof output, text: string): void => {
    if (output[stream].length < MAX_KEPT_CHARACTERS) output[stream] += text;
  };
  let lastOutput: NodeJS.Timeout | undefined;
  const kill = (): void => {
    tree.kill();
    lastOutput ??= setTimeout(
      () => [child.stdout, child.stderr].map((pipe) => pipe.destroy()),
      LAST_OUTPUT_MILLISECONDS,
    );
  };
  const clock = new Clock(timeLimitSeconds * 1000, kill);
  signal?.addEventListener('abort', kill);
  try {
    signal?.throwIfAborted();
    child.stdout.setEncoding('utf8').on('data', (text: string) => keep('stdout', text));
    clock.start();
    for await (const text of child.stderr.setEncoding('utf8') as AsyncIterable<string>) {
      clock.stop();
      signal?.throwIfAborted();
      if (onStderr) await onStderr(text);
      else keep('stderr', text);
      clock.start();
    }
    await closed;
  } catch (error) {
    kill();
    await closed;
    if ((error as NodeJS.ErrnoException).code !== 'ERR_STREAM_PREMATURE_CLOSE') throw error;
  } finally {
    clock.stop();
    clearTimeout(lastOutput);
    signal?.removeEventListener('abort', kill);
  }
  signal?.throwIfAborted();
  return { ...output, status: child.exitCode, ...outcomeOf(child, clock.hasRunOut, timeLimitSeconds) };
}

function outcomeOf(
  { exitCode, signalCode }: ChildProcess,
  isLate: boolean,
  timeLimitSeconds: number,
): Pick<Exit, 'kind' | 'description'> {
  if (exitCode === 0) return { kind: 'done', description: 'ended with status 0' };
  if (isLate) return { kind: 'time-limit', description: `was stopped at the time limit of ${timeLimitSeconds} s` };
  if (exitCode === null) return { kind: 'crash', description: `crashed with ${signalCode}` };
  if (exitCode >= FIRST_EXCEPTION_STATUS)
    return { kind: 'crash', description: `crashed with 0x${exitCode.toString(16)}` };
  return { kind: 'error', description: `failed with status ${exitCode}` };
}

/** Counts down only while it is started. */
class Clock {
  hasRunOut = false;
  private timer: NodeJS.Timeout | undefined;
  private startedAt = 0;

  constructor(
    private remaining: number,
    private readonly onEnd: () => void,
  ) {}

  start(): void {
    this.startedAt = performance.now();
    if (this.remaining <= 0) this.runOut();
    else this.timer = setTimeout(() => this.runOut(), Math.min(this.remaining, MAX_TIMER_MILLISECONDS));
  }

  stop(): void {
    clearTimeout(this.timer);
    this.remaining -= performance.now() - this.startedAt;
  }

  private runOut(): void {
    this.hasRunOut = true;
    this.onEnd();
  }
}
