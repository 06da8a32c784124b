// Takes a fresh clone to a built one: `node scripts/setup.js [--tests]`. It runs before any package is installed.
import './check-node.js';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { findChromium } from './find-tool.js';
import { must, npm } from './installers.js';
import { arePackagesCurrent } from './packages.js';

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

const tools = process.argv.includes('--tests')
  ? once(spawn(process.execPath, ['scripts/setup-tools.js'], { stdio: 'inherit' }), 'exit')
  : undefined;
installPackages();
if (!isBuildCurrent()) must(npm('run', 'build'), 'The build failed.');
if (tools) {
  const [status] = await tools;
  must(status === 0, "The tests' tools could not be installed.");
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

async function installChromium() {
  const named = process.env.SPIRSCOPE_CHROMIUM;
  must(!named || existsSync(named), `SPIRSCOPE_CHROMIUM names ${named}, which does not exist.`);
  if (findChromium()) return;
  const { chromium } = await import('@playwright/test');
  if (existsSync(chromium.executablePath())) return;
  must(
    npm('exec', '--', 'playwright', 'install', 'chromium'),
    'The tests need Chromium. Put it on PATH, or give its path in SPIRSCOPE_CHROMIUM.',
  );
}
