import { stderr } from '../../platform/terminal';

const TERMINAL_MILLISECONDS = 500;
const LOG_MILLISECONDS = 10_000;

/** Shows on stderr how far some work is. The work keeps this thread busy, so no timer would fire. */
export async function withProgress<Result>(
  work: (onShare: (share: number) => void) => Promise<Result>,
): Promise<Result> {
  const start = performance.now();
  let shown: number | undefined;
  try {
    return await work((share) => {
      const waited = performance.now() - (shown ?? start);
      if (waited < TERMINAL_MILLISECONDS || (!stderr().isTTY && waited < LOG_MILLISECONDS)) return;
      shown = performance.now();
      stderr().write(`drawing: ${Math.floor(share * 100)}%${stderr().isTTY ? '\r' : '\n'}`);
    });
  } finally {
    if (shown !== undefined && stderr().isTTY) stderr().clearLine(0);
  }
}
