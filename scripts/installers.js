// What the set-up scripts share. It runs before any package is installed.
import { spawnSync } from 'node:child_process';
import { findTool } from './find-tool.js';

export function must(condition, message) {
  if (condition) return;
  console.error(message);
  process.exit(1);
}

/** Returns whether it succeeded. Its output goes to stderr, because stdout is for the command that follows. */
export function run(command, args, options) {
  console.error(`> ${command} ${args.join(' ')}`);
  return spawnSync(command, args, { stdio: ['ignore', 2, 2], ...options }).status === 0;
}

export function npm(...args) {
  return run('npm', args, { shell: process.platform === 'win32' });
}

let areListsCurrent = false;

export function aptInstall(...packages) {
  if (process.getuid?.() !== 0 || !findTool('apt-get')) return false;
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  areListsCurrent ||= run('apt-get', ['update', '-qq']);
  return areListsCurrent && run('apt-get', ['install', '-y', '-qq', '--no-install-recommends', ...packages], { env });
}

export function condaCreate(prefix, ...args) {
  const channel = ['--override-channels', '-c', 'conda-forge'];
  return (
    Boolean(findTool('micromamba')) && run('micromamba', ['create', '-y', '-q', '-p', prefix, ...channel, ...args])
  );
}
