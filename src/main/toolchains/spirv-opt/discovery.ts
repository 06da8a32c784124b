import { accessSync, constants, realpathSync, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';

const EXTENSION = process.platform === 'win32' ? '.exe' : '';

/** The spirv-opt of the Vulkan SDK, then those on PATH, each file once. Starts none of them. */
export function findOptimizers(env = process.env): string[] {
  return findInstalled('spirv-opt', env);
}

/** The same for any of the tools, with some folders to look in first. */
export function findInstalled(
  tool: string,
  { VULKAN_SDK, PATH = '' }: NodeJS.ProcessEnv,
  first: readonly string[] = [],
): string[] {
  const folders = [...first, ...(VULKAN_SDK ? [join(VULKAN_SDK, 'bin')] : []), ...PATH.split(delimiter)];
  const byRealPath = new Map<string, string>();
  // A relative entry would offer whatever lies beside a downloaded shader.
  for (const path of folders.filter(isAbsolute).map((folder) => join(folder, tool + EXTENSION))) {
    if (isExecutableFile(path) && !byRealPath.has(realpathSync(path))) byRealPath.set(realpathSync(path), path);
  }
  return [...byRealPath.values()];
}

function isExecutableFile(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
