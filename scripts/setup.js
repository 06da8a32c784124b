// Takes a fresh clone to a built one: `node scripts/setup.js [--tests]`. It runs before any package is installed.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import {
  findChromium,
  findCpuDrivers,
  findOlderOptimizer,
  findTool,
  OLDER_SPIRV_TOOLS_VERSION,
  SPIRV_TOOLS_VERSION,
  toolsDirectory,
  toolsPrefix,
} from './find-tool.js';

const TOOLS = ['spirv-as', 'spirv-dis', 'spirv-val', 'spirv-opt', 'glslangValidator'];
const BUILD_INPUTS = ['package.json', 'package-lock.json', 'electron.vite.config.ts'];
const BUILD_OUTPUTS = [
  'node/launcher.cjs',
  'types/index.d.ts',
  'main/index.js',
  'preload/index.cjs',
  'renderer/index.html',
];

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

installPackages();
if (!isBuildCurrent()) must(npm('run', 'build'), 'The build failed.');
if (process.argv.includes('--tests')) {
  installTools();
  installCpuDriver();
  await installChromium();
}

function must(condition, message) {
  if (condition) return;
  console.error(message);
  process.exit(1);
}

/** Returns whether it succeeded. Its output goes to stderr, because stdout is for the command that follows. */
function run(command, args, options) {
  console.error(`> ${command} ${args.join(' ')}`);
  return spawnSync(command, args, { stdio: ['ignore', 2, 2], ...options }).status === 0;
}

function npm(...args) {
  return run('npm', args, { shell: process.platform === 'win32' });
}

function aptInstall(...packages) {
  if (process.getuid?.() !== 0 || !findTool('apt-get')) return false;
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  return (
    run('apt-get', ['update', '-qq']) &&
    run('apt-get', ['install', '-y', '-qq', '--no-install-recommends', ...packages], { env })
  );
}

/** Install scripts would want Python and a compiler even for SQLite's ready-made binaries, so only the needed one runs. */
function installPackages() {
  if (!arePackagesCurrent()) {
    must(
      npm('ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'),
      'npm ci failed.',
    );
  }
  const driver = 'better-sqlite3-node20';
  const isBuilt = () => existsSync(join('node_modules', driver, 'build', 'Release', 'better_sqlite3.node'));
  if (Number(process.versions.napi) >= 10 || isBuilt()) return;
  console.error(
    'This Node needs an older SQLite driver. If it cannot be downloaded, it takes a few minutes to compile.',
  );
  npm('rebuild', driver);
  must(
    isBuilt(),
    'The SQLite driver could not be built. Install Python and a C++ compiler, or use Node 22.14 or later.',
  );
}

function arePackagesCurrent() {
  const packagesOf = (path) => (existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')).packages : {});
  // npm writes this file once an install has succeeded.
  const installed = packagesOf('node_modules/.package-lock.json');
  return Object.entries(packagesOf('package-lock.json')).every(
    ([path, { version, optional }]) =>
      path === '' || (path in installed ? installed[path].version === version : optional),
  );
}

function isBuildCurrent() {
  const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const built = Math.min(...BUILD_OUTPUTS.map((path) => modified(join('out', path))));
  const within = (folder) => readdirSync(folder, { recursive: true }).map((path) => join(folder, path));
  return [...BUILD_INPUTS, ...within('scripts'), ...within('src')].every((path) => modified(path) <= built);
}

function installRelease(version, ...others) {
  if (!findTool('micromamba')) return;
  const channel = ['--override-channels', '-c', 'conda-forge'];
  run('micromamba', [
    'create',
    '-y',
    '-q',
    '-p',
    toolsPrefix(version),
    ...channel,
    `spirv-tools=${version}`,
    ...others,
  ]);
}

function installTools() {
  const hasAll = () => TOOLS.every(findTool);
  if (!TOOLS.every((name) => findTool(name)?.startsWith(toolsDirectory)))
    installRelease(SPIRV_TOOLS_VERSION, 'glslang');
  if (!findOlderOptimizer()) installRelease(OLDER_SPIRV_TOOLS_VERSION);
  if (!hasAll()) aptInstall('spirv-tools', 'glslang-tools');
  if (!hasAll() && findTool('brew')) run('brew', ['install', 'spirv-tools', 'glslang']);
  const advice = `Install micromamba and run this again, or put SPIRV-Tools ${SPIRV_TOOLS_VERSION} and glslang on PATH; the Vulkan SDK has both.`;
  must(hasAll(), `The tests need ${TOOLS.filter((name) => !findTool(name)).join(', ')}. ${advice}`);

  const version = /SPIRV-Tools v?(\d+\.\d+)/.exec(
    spawnSync(findTool('spirv-val'), ['--version'], { encoding: 'utf8' }).stdout,
  )?.[1];
  if (version !== SPIRV_TOOLS_VERSION) {
    console.error(`warning: tests that compare with SPIRV-Tools may fail with its version ${version}. ${advice}`);
  }
}

function installCpuDriver() {
  if (findCpuDrivers().length > 0 || aptInstall('mesa-vulkan-drivers', 'libvulkan1')) return;
  console.error("warning: the tests need Mesa's lavapipe and RADV, which apt has as mesa-vulkan-drivers.");
}

async function installChromium() {
  const named = process.env.SPIRSCOPE_CHROMIUM;
  must(!named || existsSync(named), `SPIRSCOPE_CHROMIUM names ${named}, which does not exist.`);
  if (findChromium()) return;
  const { chromium } = await import('@playwright/test');
  if (
    existsSync(chromium.executablePath()) ||
    (['chromium-headless-shell', 'chromium'].some((name) => aptInstall(name)) && findChromium())
  )
    return;
  must(
    npm('exec', '--', 'playwright', 'install', 'chromium'),
    'The tests need Chromium. Put it on PATH, or give its path in SPIRSCOPE_CHROMIUM.',
  );
}
