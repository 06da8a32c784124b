import { readdir, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { namingFile } from './file-errors';

const MAX_ENTRIES = 300;

export interface FolderEntry {
  readonly name: string;
  /** A folder's ends with a separator. */
  readonly path: string;
  readonly isFolder: boolean;
  readonly bytes: number;
}

export interface FolderListing {
  /** What was typed, made absolute. */
  readonly path: string;
  readonly entries: readonly FolderEntry[];
  readonly omittedCount: number;
}

/** Makes a path from a field of the page absolute. No shell has taken off its quotes or expanded its `~`. */
export function typedPath(typed: string): string {
  const bare = typed.trim().replace(/^(["'])(.*)\1$/, '$2');
  return resolve(bare.replace(/^~(?=$|[/\\])/, () => homedir()));
}

/** Completes a path as it is typed: the entries of its folder whose names hold its last part. Folders come first. */
export async function completePath(typed: string): Promise<FolderListing> {
  const path = typedPath(typed);
  const isFolder = typed === '' || typed === '~' || typed.endsWith('/') || typed.endsWith(sep);
  const [folder, part] = isFolder ? [path, ''] : [dirname(path), basename(path)];
  const found = await namingFile(folder, () => readdir(folder, { withFileTypes: true }));
  const byName = new Intl.Collator('en', { numeric: true });
  const names = found
    .filter(
      ({ name }) => name.toLowerCase().includes(part.toLowerCase()) && (part.startsWith('.') || !name.startsWith('.')),
    )
    .sort(
      (a, b) =>
        Number(b.name === part) - Number(a.name === part) ||
        Number(b.isDirectory()) - Number(a.isDirectory()) ||
        byName.compare(a.name, b.name),
    )
    .map(({ name }) => name);
  if (isFolder && dirname(folder) !== folder) names.unshift('..');
  const entries = await Promise.all(names.slice(0, MAX_ENTRIES).map((name) => describe(folder, name)));
  return { path, entries, omittedCount: names.length - entries.length };
}

async function describe(folder: string, name: string): Promise<FolderEntry> {
  const path = join(folder, name);
  // A broken link is listed as an empty file; opening it says what is wrong.
  const status = await stat(path).catch(() => undefined);
  const isFolder = status?.isDirectory() ?? false;
  return { name, path: isFolder ? join(path, sep) : path, isFolder, bytes: status?.size ?? 0 };
}
