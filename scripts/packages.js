import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** @param {{ os?: string[], cpu?: string[], libc?: string[], engines?: { node?: string } }} entry */
function isToolForThisMachine({ os, cpu, libc, engines }) {
  const ownLibc = () => (process.report.getReport().header.glibcVersionRuntime ? 'glibc' : 'musl');
  return Boolean(
    engines?.node &&
    os?.includes(process.platform) &&
    cpu?.includes(process.arch) &&
    (libc?.includes(ownLibc()) ?? true),
  );
}

/**
 * Whether node_modules holds what the lockfile lists. Of the optional packages, this machine's binaries count: npm
 * leaves them out on a Node that is too old for them, and does not add them after an upgrade.
 * @param {string} root
 */
export function arePackagesCurrent(root) {
  const packagesOf = (path) => (existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')).packages : {});
  // npm writes this file once an install has succeeded.
  const installed = packagesOf(join(root, 'node_modules', '.package-lock.json'));
  return Object.entries(packagesOf(join(root, 'package-lock.json'))).every(
    ([path, entry]) =>
      path === '' ||
      (path in installed ? installed[path].version === entry.version : entry.optional && !isToolForThisMachine(entry)),
  );
}
