// The root of the one bundle that the command line and every worker thread load.
export const runCommandLine = async (args?: readonly string[]): Promise<void> =>
  (await import('../cli/main')).runCommandLine(args);

export { default as work } from '../worker/worker';
