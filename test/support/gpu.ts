import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { resourcesDirectory } from '../../src/main/platform/paths';

/** Whether Mesa's RADV is installed. On Linux, where it can be had, CI may not skip a suite, so there its lack throws. */
export function hasRadv() {
  const folder = '/usr/share/vulkan/icd.d';
  const isInstalled = existsSync(folder) && readdirSync(folder).some((name) => name.startsWith('radeon_icd'));
  if (!isInstalled && process.env.CI === 'true' && process.platform === 'linux')
    throw new Error("RADV is missing. `npm test` installs it, as Debian's mesa-vulkan-drivers.");
  return isInstalled;
}

export const NAVI21 = { name: 'navi21' };

export const sampleModule = (name: string) => readFileSync(join(resourcesDirectory, 'samples', `${name}.spv`));
