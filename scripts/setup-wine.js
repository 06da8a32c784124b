// Installs Wine, Node for Windows, and the built SpirScope with Windows' native packages.
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { findTool } from './find-tool.js';
import { aptInstall, condaCreate, must, run } from './installers.js';
import { APP_FOLDER, hostPath, NODE_FOLDER, wineEnvironment } from './wine.js';

const root = fileURLToPath(new URL('..', import.meta.url));

must(process.platform === 'linux' && process.arch === 'x64', 'This suite runs on Linux x64. On Windows, run npm test.');
installWine();
installNode();
installApp();

function installWine() {
  const packages = ['wine', 'wine64', 'binutils-mingw-w64-x86-64'];
  must(
    (findTool('wine') && findTool('x86_64-w64-mingw32-ld')) || aptInstall(...packages),
    `The suite needs Debian's ${packages.join(', ')}, or their like.`,
  );
  const library = hostPath('C:\\windows\\system32\\bcryptprimitives.dll');
  const isReady = hostPath('C:\\ready');
  if (existsSync(isReady)) return;
  mkdirSync(wineEnvironment.WINEPREFIX, { recursive: true });
  // Node refuses the Windows 7 that Wine 8 claims to be.
  const env = { ...process.env, ...wineEnvironment };
  must(run('wine', ['winecfg', '-v', 'win10'], { env }), 'Wine could not be set up.');
  if (!existsSync(library)) linkRandomLibrary(library);
  writeFileSync(isReady, '');
}

/** Addons in Rust need `ProcessPrng`, which Wine 8 lacks. Piscina would do without its addon, and hide a fault. */
function linkRandomLibrary(path) {
  const exports = `${path}.def`;
  writeFileSync(exports, 'EXPORTS ProcessPrng = advapi32.SystemFunction036\n');
  must(run('x86_64-w64-mingw32-ld', ['--dll', '--entry=0', exports, '-o', path]), `${path} could not be linked.`);
}

function installNode() {
  const folder = hostPath(NODE_FOLDER);
  if (existsSync(join(folder, 'node.exe'))) return;
  // micromamba refuses what a failed attempt has left.
  rmSync(folder, { recursive: true, force: true });
  must(
    condaCreate(folder, '--platform', 'win-64', 'nodejs=22'),
    'Node for Windows could not be installed. It comes from conda-forge, with micromamba.',
  );
}

function installApp() {
  const folder = hostPath(APP_FOLDER);
  const { files } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  for (const name of [...files, 'package.json', 'package-lock.json']) {
    rmSync(join(folder, name), { recursive: true, force: true });
    // The library's declarations are of no use here, and need not have been built.
    if (name !== 'out/types') cpSync(join(root, name), join(folder, name), { recursive: true });
  }
  const lockfile = readFileSync(join(root, 'package-lock.json'), 'utf8');
  const installed = join(folder, 'node_modules', '.installed-lock.json');
  if (existsSync(installed) && readFileSync(installed, 'utf8') === lockfile) return;
  const flags = ['--omit=dev', '--os=win32', '--cpu=x64', '--ignore-scripts', '--no-audit', '--no-fund'];
  must(run('npm', ['ci', ...flags, '--loglevel=error'], { cwd: folder }), 'npm ci failed.');
  writeFileSync(installed, lockfile);
}
