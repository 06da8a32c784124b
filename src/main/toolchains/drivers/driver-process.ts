import { fork, type ChildProcess } from 'node:child_process';
import type { Socket } from 'node:net';
import { InputError } from '../../../core/base/errors';
import { fromOutcome, type Outcome } from '../../platform/jobs/protocol';
import { packageRoot } from '../../platform/paths';
import type { Reply, Request } from './protocol';

export interface AskOptions {
  readonly signal?: AbortSignal;
  readonly timeLimitSeconds: number;
}

/** The process ended before it answered. */
export class Interruption extends InputError {}

const MAX_QUOTED_CHARACTERS = 300;
const MAX_TIMER_MILLISECONDS = 2 ** 31 - 1;
/** On Windows an exception ends a process with a status from here up. */
const FIRST_EXCEPTION_STATUS = 0xc0000000;

/** A child that answers one request at a time. It ends with its parent, and keeps that alive only while it is asked. */
export class DriverProcess {
  isAlive = true;
  private readonly child: ChildProcess;
  /** What it printed since it was last asked. */
  private printed = '';

  constructor(program: string, env: NodeJS.ProcessEnv) {
    this.child = fork(program, {
      // Windows looks for a library in the working folder too, where a download may have put one.
      cwd: packageRoot,
      env: { ...process.env, ...env, ELECTRON_RUN_AS_NODE: '1' },
      execArgv: [],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
      ...{ windowsHide: true },
    });
    const lose = (): boolean => (this.isAlive = false);
    this.child.on('exit', lose).on('error', lose);
    this.child.stderr?.setEncoding('utf8').on('data', (text: string) => {
      if (this.printed.length < 4 * MAX_QUOTED_CHARACTERS) this.printed += text;
    });
    this.child.unref();
    this.child.channel?.unref();
    (this.child.stderr as Socket | null)?.unref();
  }

  async ask<Asked extends Request>(request: Asked, { signal, timeLimitSeconds }: AskOptions): Promise<Reply<Asked>> {
    const { child } = this;
    const who = request[0] === 'plan' ? 'reading the module' : 'the driver';
    const listeners = new Map<string, (...args: never[]) => void>();
    let timer: NodeJS.Timeout | undefined;
    let abort = (): void => {};
    this.printed = '';
    const reply = await new Promise<Outcome<Reply<Asked>> | { fault: Error } | { stop: string }>((resolve, reject) => {
      const fail = (error: Error): void => {
        this.end();
        reject(error);
      };
      const late = `${who} was stopped at the time limit of ${timeLimitSeconds} s`;
      // This timer is what keeps the parent alive.
      timer = setTimeout(() => fail(new Interruption(late)), Math.min(timeLimitSeconds * 1000, MAX_TIMER_MILLISECONDS));
      abort = () => fail(signal!.reason as Error);
      signal?.addEventListener('abort', abort);
      listeners
        .set('message', resolve)
        .set('close', () => fail(new Interruption(`${who} ${endOf(child)}${this.quote()}`)))
        .set('error', (error: Error) => fail(new InputError(`the driver's process could not start: ${error.message}`)));
      for (const [event, listener] of listeners) child.on(event, listener as () => void);
      // If this fails then the child has ended, which `close` explains.
      if (child.connected) child.send(request, () => {});
    }).finally(() => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', abort);
      for (const [event, listener] of listeners) child.off(event, listener as () => void);
    });
    if ('fault' in reply) throw reply.fault;
    if (!('stop' in reply)) return fromOutcome(reply);
    this.end();
    throw new Interruption(`${who} ${reply.stop}`);
  }

  end(): void {
    this.isAlive = false;
    this.child.kill('SIGKILL');
  }

  private quote(): string {
    const text = this.printed.replace(/\s+/g, ' ').trim().slice(0, MAX_QUOTED_CHARACTERS);
    return text && `, and said: ${text}`;
  }
}

function endOf({ exitCode, signalCode }: ChildProcess): string {
  if (exitCode === null) return `crashed with ${signalCode}`;
  return exitCode >= FIRST_EXCEPTION_STATUS
    ? `crashed with 0x${exitCode.toString(16)}`
    : `ended with status ${exitCode}`;
}
