import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { aboutFile } from './file-errors';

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
const MAX_TIMER_MILLISECONDS = 2 ** 31 - 1;
const HAS_PROCESS_GROUPS = process.platform !== 'win32';

/** Runs a program, by default without a shell. When this returns or throws, the program has ended. */
export async function runProgram(path: string, args: readonly string[], options: ProgramOptions): Promise<Exit> {
  const { signal, timeLimitSeconds, onStderr } = options;
  signal?.throwIfAborted();
  // In a group of its own, so that a wrapper script is ended together with what it started.
  const child = spawn(path, args, {
    cwd: options.folder,
    env: options.env,
    shell: options.isShellCommand,
    stdio: ['ignore', 'pipe', 'pipe'],
    detached: HAS_PROCESS_GROUPS,
    windowsHide: true,
  });
  const closed = new Promise((resolve) => child.once('close', resolve));
  const kill = (): void => killGroup(child);
  const clock = new Clock(timeLimitSeconds * 1000, kill);
  const output = { stdout: '', stderr: '' };
  const keep = (stream: keyof typeof output, text: string): void => {
    if (output[stream].length < MAX_KEPT_CHARACTERS) output[stream] += text;
  };
  signal?.addEventListener('abort', kill);
  try {
    await once(child, 'spawn').catch((error: unknown) => Promise.reject(aboutFile(path, error) as Error));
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
    if (child.pid) await closed;
    throw error;
  } finally {
    clock.stop();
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

function killGroup(child: ChildProcess): void {
  if (!child.pid) return;
  try {
    process.kill(HAS_PROCESS_GROUPS ? -child.pid : child.pid, 'SIGKILL');
  } catch {
    // It has ended by itself.
  }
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
