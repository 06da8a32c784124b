import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const SPIRV_TOOLS_VERSION = '2026.4';

/** The conda environment into which `npm test` installs the tools that the tests compare against. */
export const toolsPrefix = fileURLToPath(new URL(`../.tools/${SPIRV_TOOLS_VERSION}`, import.meta.url));

const isWindows = process.platform === 'win32';
export const toolsDirectory = isWindows ? join(toolsPrefix, 'Library', 'bin') : join(toolsPrefix, 'bin');

/**
 * Looks in .tools/ and then on PATH.
 * @param {string} name
 * @returns {string | undefined}
 */
export function findTool(name) {
  return [toolsDirectory, ...(process.env.PATH ?? '').split(delimiter)]
    .map((directory) => join(directory, isWindows ? `${name}.exe` : name))
    .find((path) => existsSync(path));
}

/**
 * The browser that the user named or installed. Without one, Playwright uses its own.
 * @returns {string | undefined}
 */
export function findChromium() {
  return (
    process.env.SPIRSCOPE_CHROMIUM ?? ['chromium', 'chromium-browser', 'google-chrome'].map(findTool).find(Boolean)
  );
}
