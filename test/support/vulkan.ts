import { spawnSync } from 'node:child_process';
import { delimiter, join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { findCpuDrivers } from '../../scripts/find-tool.js';
import { packageRoot } from '../../src/main/platform/paths';

/** A compute shader with the entry point `main`, whose one storage buffer is binding 0 of set 0. */
export interface Dispatch {
  words: Uint32Array;
  buffer: BigUint64Array;
  workgroups: number;
}

/** Whether Mesa's lavapipe is installed. On Linux, where it can be had, CI may not skip a suite, so there its lack throws. */
export function hasCpuDriver() {
  const isInstalled = findCpuDrivers().length > 0;
  if (!isInstalled && process.env.CI === 'true' && process.platform === 'linux') {
    throw new Error("The CPU Vulkan driver is missing. `npm test` installs it, as Debian's mesa-vulkan-drivers.");
  }
  return isInstalled;
}

/** A driver may crash, so it runs in a process of its own, which gives a result for each job. */
export function runInChild(script: string, jobs: unknown[], settings = {}): unknown {
  const env = {
    ...process.env,
    ...settings,
    VK_ICD_FILENAMES: findCpuDrivers().join(delimiter),
    MESA_SHADER_CACHE_DISABLE: 'true',
  };
  const child = join(packageRoot, 'test', 'support', script);
  const { status, signal, stdout, stderr } = spawnSync(process.execPath, [child], {
    env,
    input: serialize(jobs),
    maxBuffer: Infinity,
  });
  if (status !== 0) throw new Error(`the Vulkan driver ended with ${status ?? signal}\n${stderr.toString()}`);
  return deserialize(stdout);
}

/** The buffers after each dispatch. */
export function runOnCpuDriver(dispatches: Dispatch[]) {
  return runInChild('vulkan-child.js', dispatches) as BigUint64Array[];
}
