import { existsSync, lstatSync, readlinkSync, realpathSync, statSync, type BigIntStats } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';

/** Equal for all names of one file, whatever their links and case. Some network folders have none to give. */
export function identityOf(stats: BigIntStats | undefined): string | undefined {
  return stats?.isFile() && stats.ino !== 0n ? `${stats.dev}:${stats.ino}` : undefined;
}

export function statsOf(path: string): BigIntStats | undefined {
  return existsSync(path) ? statSync(path, { bigint: true }) : undefined;
}

/** The path without links, and in the case that the disk has. Unlike `realpath`, also of what does not exist yet. */
export function placeOf(path: string): string {
  if (statSync(path, { throwIfNoEntry: false })) return realPathOf(path);
  if (dirname(path) === path) return resolve(path);
  const folder = placeOf(dirname(path));
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? placeOf(resolve(folder, readlinkSync(path))) : join(folder, basename(path));
}

function realPathOf(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    // Windows cannot answer for a RAM disk or a virtual machine's shared folder.
    return realpathSync(path);
  }
}

/** Whether a place is a folder, or lies below it. */
export function isWithin(place: string, folder: string): boolean {
  const path = relative(folder, place);
  return path.split(sep)[0] !== '..' && !isAbsolute(path);
}

/** Whether the disk that holds a place takes `a` and `A` for one name. */
export function ignoresCase(place: string): boolean {
  for (let path = place; dirname(path) !== path; path = dirname(path)) {
    const name = basename(path);
    const otherName = name === name.toLowerCase() ? name.toUpperCase() : name.toLowerCase();
    const stats = otherName === name ? undefined : statsOf(path);
    if (stats) return statsOf(join(dirname(path), otherName))?.ino === stats.ino;
  }
  return process.platform !== 'linux';
}

/** Node would make a file of such a name, which few other programs could then open or delete. */
export function windowsDeviceOf(path: string): string | undefined {
  if (process.platform !== 'win32') return undefined;
  if (path === '/dev/null') return 'NUL';
  return /(?:^|[\\/:])(NUL|CON|PRN|AUX|COM[1-9]|LPT[1-9]):?[\\/]?$/i.exec(path)?.[1].toUpperCase();
}
