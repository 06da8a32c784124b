/** A smaller module is done before V8 optimizes much. */
const LEAST_BYTES = 32 * 1024;

/**
 * A command is over in seconds, and much of its CPU time is V8's compiler's. With these flags that copies less code,
 * and the result is as fast, since most calls are to tiny accessors. They hold for all threads.
 */
export async function optimizeSooner(inputBytes = Infinity): Promise<void> {
  if (inputBytes < LEAST_BYTES) return;
  const { setFlagsFromString } = await import('node:v8');
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=100');
  setFlagsFromString('--no-turbo-loop-peeling');
}
