import { accessSync, constants, realpathSync, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';

const FILE_NAME = process.platform === 'win32' ? 'spirv-opt.exe' : 'spirv-opt';

/** The spirv-opt of the Vulkan SDK, then those on PATH, each file once. Starts none of them. */
export function findOptimizers({ VULKAN_SDK, PATH = '' }: NodeJS.ProcessEnv = process.env): string[] {
  const folders = [...(VULKAN_SDK ? [join(VULKAN_SDK, 'bin')] : []), ...PATH.split(delimiter)];
  const byRealPath = new Map<string, string>();
  // A relative entry would offer whatever lies beside a downloaded shader.
  for (const path of folders.filter(isAbsolute).map((folder) => join(folder, FILE_NAME))) {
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
