// The root of the one bundle that the command line, every worker thread and every driver's process load.
export const runCommandLine = async (args?: readonly string[]): Promise<void> =>
  (await import('../cli/main')).runCommandLine(args);

export const serveDriver = async (): Promise<void> => (await import('../../toolchains/drivers/child')).serveDriver();

export { default as work } from '../worker/worker';
