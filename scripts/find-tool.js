import { existsSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const SPIRV_TOOLS_VERSION = '2026.4';

/** An older release, for the tests that compare optimizer versions. */
export const OLDER_SPIRV_TOOLS_VERSION = '2024.3';

const isWindows = process.platform === 'win32';

/**
 * The conda environment into which `npm test` installs a release of the tools that the tests compare against.
 * @param {string} version
 */
export function toolsPrefix(version) {
  return fileURLToPath(new URL(`../.tools/${version}`, import.meta.url));
}

/** @param {string} version */
function directoryOf(version) {
  return join(toolsPrefix(version), isWindows ? 'Library' : '', 'bin');
}

export const toolsDirectory = directoryOf(SPIRV_TOOLS_VERSION);

/** So that the product under test finds them where it finds a user's. */
export function putToolsOnPath() {
  process.env.PATH = [toolsDirectory, process.env.PATH].join(delimiter);
}

/** @returns {string | undefined} */
export function findOlderOptimizer() {
  const path = join(directoryOf(OLDER_SPIRV_TOOLS_VERSION), isWindows ? 'spirv-opt.exe' : 'spirv-opt');
  return existsSync(path) ? path : undefined;
}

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
 * The browser that the user named or installed; the headless shell is the lightest. Without one, Playwright uses its own.
 * @returns {string | undefined}
 */
export function findChromium() {
  return (
    process.env.SPIRSCOPE_CHROMIUM ??
    ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome'].map(findTool).find(Boolean)
  );
}

/**
 * The manifests of lavapipe, Mesa's Vulkan driver for the CPU. There is one for each architecture.
 * @returns {string[]}
 */
export function findCpuDrivers() {
  const folder = '/usr/share/vulkan/icd.d';
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.filter((name) => name.startsWith('lvp_icd')).map((name) => join(folder, name));
}

/** Whether Debian's Python has RenderDoc's module, and vkcube can run without a screen. */
export function hasRenderDoc() {
  return existsSync('/usr/lib/python3/dist-packages/renderdoc.so') && ['vkcube', 'xvfb-run', 'xauth'].every(findTool);
}
