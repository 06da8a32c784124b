import type { ChildProcess, SpawnOptions } from 'node:child_process';
import { createRequire } from 'node:module';
import type * as Koffi from 'koffi';

/** A program and all that it starts, also those whose parent has ended. */
export interface ProcessTree {
  readonly spawnOptions: SpawnOptions;
  /** Straight after the program is spawned. */
  adopt(child: ChildProcess): void;
  kill(): void;
  /** What still runs goes on, such as a server that a test command has started. */
  release(): void;
}

export function newProcessTree(): ProcessTree {
  return process.platform === 'win32' ? new JobObject() : new ProcessGroup();
}

class ProcessGroup implements ProcessTree {
  readonly spawnOptions = { detached: true };
  private leader: number | undefined;

  adopt({ pid }: ChildProcess): void {
    this.leader = pid;
  }

  kill(): void {
    try {
      if (this.leader) process.kill(-this.leader, 'SIGKILL');
    } catch {
      // It has ended by itself.
    }
  }

  release(): void {
    this.leader = undefined;
  }
}

const PROCESS_TERMINATE = 0x1;
const PROCESS_SET_QUOTA = 0x100;
const LIMIT_BREAKAWAY_OK = 0x800;
const LIMIT_KILL_ON_JOB_CLOSE = 0x2000;
/** JOBOBJECT_EXTENDED_LIMIT_INFORMATION, on 64-bit Windows. */
const EXTENDED_LIMITS = { informationClass: 9, bytes: 144, flagsOffset: 16 };

const KERNEL_CALLS = {
  createJob: 'void *CreateJobObjectW(void *security, void *name)',
  setLimits: 'int SetInformationJobObject(void *job, int informationClass, void *limits, uint32_t bytes)',
  openProcess: 'void *OpenProcess(uint32_t access, int isInherited, uint32_t pid)',
  assign: 'int AssignProcessToJobObject(void *job, void *process)',
  terminate: 'int TerminateJobObject(void *job, uint32_t status)',
  close: 'int CloseHandle(void *handle)',
};
type Kernel = Record<keyof typeof KERNEL_CALLS, (...args: unknown[]) => unknown>;

let kernel: Kernel | undefined;

function loadKernel(): Kernel {
  const library = (createRequire(import.meta.url)('koffi') as typeof Koffi).load('kernel32.dll');
  return Object.fromEntries(Object.entries(KERNEL_CALLS).map(([name, call]) => [name, library.func(call)])) as never;
}

/**
 * Windows' own kind of group. `taskkill /T`, on which the libraries for this rely, follows parents, and so misses what a
 * script has left running. A job also ends its programs when SpirScope is killed.
 */
class JobObject implements ProcessTree {
  readonly spawnOptions = { windowsHide: true };
  private readonly kernel = (kernel ??= loadKernel());
  private readonly job = this.kernel.createJob(null, null);
  private child: ChildProcess | undefined;

  adopt(child: ChildProcess): void {
    if (!child.pid) return;
    this.child = child;
    const handle = this.kernel.openProcess(PROCESS_TERMINATE | PROCESS_SET_QUOTA, 0, child.pid);
    this.setLimits(LIMIT_BREAKAWAY_OK | LIMIT_KILL_ON_JOB_CLOSE);
    this.kernel.assign(this.job, handle);
    this.kernel.close(handle);
  }

  kill(): void {
    this.kernel.terminate(this.job, 1);
    // Windows may refuse to put a program in a job.
    this.child?.kill();
  }

  release(): void {
    this.setLimits(LIMIT_BREAKAWAY_OK);
    this.kernel.close(this.job);
  }

  private setLimits(flags: number): void {
    const limits = Buffer.alloc(EXTENDED_LIMITS.bytes);
    limits.writeUInt32LE(flags, EXTENDED_LIMITS.flagsOffset);
    this.kernel.setLimits(this.job, EXTENDED_LIMITS.informationClass, limits, limits.length);
  }
}
