// The process in which a driver runs. It also reads and checks the module, so that its parent's thread stays free.
import { totalmem } from 'node:os';
import { InputError } from '../../../core/base/errors';
import { toOutcome } from '../../platform/jobs/protocol';
import type { Request, Services } from './protocol';
import type * as Driver from './vulkan/driver';

/** koffi has a package for each platform, which an installation for another one lacks. */
const loadDriver = (): Promise<typeof Driver> =>
  import('./vulkan/driver').catch((cause: unknown) => {
    throw new InputError(`koffi, which calls Vulkan, cannot be loaded: ${(cause as Error).message.split('\n')[0]}`);
  });

const SERVICES: Services = {
  devices: async () => (await loadDriver()).listDevices(),
  compile: async (...args) => (await loadDriver()).compile(...args),
  plan: async (bytes, targetEnv) => {
    try {
      return (await import('../../../core/tools/gpu/plan')).planPipelines(bytes, targetEnv);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return { failure: error.message };
    }
  },
};

/** RADV has taken 18 GB for one shader, and would go on until the system ends some process. */
const MAX_MEGABYTES = Number(process.env.SPIRSCOPE_DRIVER_MB) || Math.round(totalmem() / 4 / 2 ** 20);
const WATCH_MILLISECONDS = 100;

function watchMemory(): void {
  if (process.memoryUsage.rss() <= MAX_MEGABYTES * 2 ** 20) return;
  process.send!({ stop: `was stopped at the memory limit of ${MAX_MEGABYTES} MB, which SPIRSCOPE_DRIVER_MB sets` });
}

export function serveDriver(): void {
  // An ordinary exit would wait for a thread that hangs in the driver.
  const end = (): void => void process.kill(process.pid, 'SIGKILL');
  if (!process.connected) end();
  process.on('disconnect', end).on('message', ([name, ...args]: Request) => {
    const serve = SERVICES[name] as (...all: typeof args) => Promise<unknown>;
    const watch = name === 'compile' ? setInterval(watchMemory, WATCH_MILLISECONDS) : undefined;
    void toOutcome(() => serve(...args))
      .catch((fault: unknown) => ({ fault }))
      .finally(() => clearInterval(watch))
      .then((reply) => process.send!(reply));
  });
}
