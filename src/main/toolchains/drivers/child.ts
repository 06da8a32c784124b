// The process in which a driver runs. It also reads and checks the module, so that its parent's thread stays free.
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

export function serveDriver(): void {
  // An ordinary exit would wait for a thread that hangs in the driver.
  const end = (): void => void process.kill(process.pid, 'SIGKILL');
  if (!process.connected) end();
  process.on('disconnect', end).on('message', ([name, ...args]: Request) => {
    const serve = SERVICES[name] as (...all: typeof args) => Promise<unknown>;
    void toOutcome(() => serve(...args))
      .catch((fault: unknown) => ({ fault }))
      .then((reply) => process.send!(reply));
  });
}
