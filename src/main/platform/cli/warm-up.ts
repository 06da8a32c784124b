import { readdirSync } from 'node:fs';

/** A smaller module is done before V8 optimizes much. */
const LEAST_BYTES = 32 * 1024;
const V8_FLAGS = [
  // V8 then copies less code. The result is as fast, since most calls are to tiny accessors, and is ready much sooner.
  '--max-inlined-bytecode-size-cumulative=100',
  '--no-turbo-loop-peeling',
  // The other cores are busy, so a collection would only wait for its helpers.
  '--no-parallel-scavenge',
];
const HELPER_NICENESS = 10;

/** A command is over in seconds, so its time depends on how soon V8 has optimized it. This holds for all threads. */
export async function optimizeSooner(): Promise<void> {
  const { setFlagsFromString } = await import('node:v8');
  for (const flag of V8_FLAGS) setFlagsFromString(flag);
}

/** For a command that works on one module. It also keeps V8's four compiler threads from taking the work's core. */
export async function hastenWarmUp({ length }: Uint8Array): Promise<void> {
  if (length < LEAST_BYTES) return;
  const os = await import('node:os');
  await optimizeSooner();
  // Only on Linux can a thread be named from outside.
  if (process.platform !== 'linux') return;
  try {
    for (const thread of readdirSync('/proc/self/task').map(Number)) {
      if (thread !== process.pid) os.setPriority(thread, Math.min(19, os.getPriority(thread) + HELPER_NICENESS));
    }
  } catch {
    // A sandbox may refuse, which only costs time.
  }
}
