// Takes a fresh clone to a built one: `node scripts/setup.js [--tests]`. It runs before any package is installed.
import './check-node.js';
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
import { aptInstall, condaCreate, must, npm, run } from './installers.js';
import { arePackagesCurrent } from './packages.js';

const TOOLS = ['spirv-as', 'spirv-dis', 'spirv-val', 'spirv-opt', 'glslangValidator'];
const BUILD_INPUTS = ['package.json', 'package-lock.json', 'electron.vite.config.ts'];
const BUILD_OUTPUTS = [
  'node/launcher.cjs',
  'node/node-version',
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
  installSpirvCross();
  await installChromium();
}

/** Of the install scripts, only the older SQLite driver's is needed, and only on an older Node. */
function installPackages() {
  if (!arePackagesCurrent('.')) {
    must(
      npm('ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'),
      'npm ci failed.',
    );
  }
  const driver = 'better-sqlite3-node20';
  // Loaded, because one that was built for another Node is of no use.
  const isBuilt = () => spawnSync(process.execPath, ['-e', `require('${driver}')(':memory:')`]).status === 0;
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

function isBuildCurrent() {
  const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const built = Math.min(...BUILD_OUTPUTS.map((path) => modified(join('out', path))));
  const within = (folder) => readdirSync(folder, { recursive: true }).map((path) => join(folder, path));
  const isNewer = [...BUILD_INPUTS, ...within('scripts'), ...within('src')].every((path) => modified(path) <= built);
  return isNewer && readFileSync('out/node/node-version', 'utf8') === process.version;
}

function installRelease(version, ...others) {
  condaCreate(toolsPrefix(version), `spirv-tools=${version}`, ...others);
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

function installSpirvCross() {
  if (findTool('spirv-cross') || aptInstall('spirv-cross')) return;
  if (findTool('brew')) run('brew', ['install', 'spirv-cross']);
  else console.error('warning: the test of `decompile --as` needs spirv-cross, which the Vulkan SDK has.');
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
