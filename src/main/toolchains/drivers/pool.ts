import { availableParallelism } from 'node:os';
import { driverBundle } from '../../platform/paths';
import { DriverProcess, type AskOptions } from './driver-process';
import type { Reply, Request } from './protocol';

interface Idle {
  readonly key: string;
  readonly child: DriverProcess;
  readonly timer: NodeJS.Timeout;
}

/** Shorter than a worker thread stays idle, so that the thread is still there to reap its children. */
const IDLE_MILLISECONDS = 30_000;

/** Keeps drivers' processes between requests, since starting one takes longer than most shaders do. Requests go in order. */
export class DriverPool {
  private readonly idle = new Set<Idle>();
  private readonly waiting = new Set<() => void>();
  private busyCount = 0;

  constructor(
    private readonly program = driverBundle,
    private readonly maxBusy = availableParallelism(),
    private readonly idleMilliseconds = IDLE_MILLISECONDS,
  ) {}

  /** `env` is what the process gets beyond the parent's environment. It selects the driver. */
  async ask<Asked extends Request>(env: NodeJS.ProcessEnv, request: Asked, options: AskOptions): Promise<Reply<Asked>> {
    await this.takeTurn(options.signal);
    const key = JSON.stringify(env);
    let child: DriverProcess | undefined;
    try {
      options.signal?.throwIfAborted();
      child = this.takeIdle(key) ?? new DriverProcess(this.program, env);
      return await child.ask(request, options);
    } finally {
      if (child?.isAlive) this.keep(key, child);
      this.passTurn();
    }
  }

  private async takeTurn(signal: AbortSignal | undefined): Promise<void> {
    signal?.throwIfAborted();
    if (this.busyCount < this.maxBusy) {
      this.busyCount++;
      return;
    }
    await new Promise<void>((resolve, reject) => {
      const abort = (): void => {
        this.waiting.delete(start);
        reject(signal!.reason as Error);
      };
      const start = (): void => {
        signal?.removeEventListener('abort', abort);
        resolve();
      };
      signal?.addEventListener('abort', abort, { once: true });
      this.waiting.add(start);
    });
  }

  private passTurn(): void {
    const [next] = this.waiting;
    if (this.waiting.delete(next)) next();
    else this.busyCount--;
  }

  private takeIdle(key: string): DriverProcess | undefined {
    const found = [...this.idle].findLast((idle) => idle.key === key && idle.child.isAlive);
    if (!found) return undefined;
    this.idle.delete(found);
    clearTimeout(found.timer);
    return found.child;
  }

  private keep(key: string, child: DriverProcess): void {
    const end = (): void => {
      this.idle.delete(idle);
      child.end();
    };
    const idle = { key, child, timer: setTimeout(end, this.idleMilliseconds).unref() };
    this.idle.add(idle);
  }
}

/** Each thread has its own. */
export const drivers = new DriverPool();
