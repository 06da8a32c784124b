import { closeSync, openSync, readdirSync, readFileSync, readSync, statSync, type Dirent } from 'node:fs';
import { join, resolve } from 'node:path';
import { MAX_INPUT_BYTES } from '../../core/base/limits';
import { append } from '../../core/base/maps';
import { isBinary } from '../../core/spirv/binary';
import { arraysIn, contentOf, HEAD_BYTES } from '../../core/spirv/loading/load';
import { aboutFile } from './file-errors';
import { type Reason } from './left-out';

/** These count whatever they hold, so that a damaged one is reported. */
const MODULE_NAME = /\.(spv|spvasm)$/i;
/** They can hold plain copies of every module, from every revision. */
export const VERSION_CONTROL_FOLDERS: readonly string[] = ['.git', '.hg', '.svn'];

export interface FoundFile {
  /** Relative to the folder. */
  readonly path: string;
  readonly size: number;
  /** Their names, if it has several modules. */
  readonly arrays?: readonly string[];
}

/** Every entry below the folder is in one of these. */
export interface FoundModules {
  readonly modules: readonly FoundFile[];
  /** They may be source. */
  readonly texts: readonly FoundFile[];
  /** Folders, and files with a module's name, that could not be looked at. Each error names its path. */
  readonly unreadable: readonly { readonly path: string; readonly error: Error }[];
  readonly passedOver: Map<Reason, string[]>;
}

/** Sorts what is below a folder by its content, but for what is in `except`. */
export function findModules(folder: string, except?: string): FoundModules {
  const found = { module: [] as FoundFile[], text: [] as FoundFile[] };
  const unreadable: { path: string; error: Error }[] = [];
  const passedOver = new Map<Reason, string[]>();
  const subfolders = [''];
  const leaveOut = (path: string, reason: Reason): void => append(passedOver, reason, path);
  const fail = (path: string, error: unknown): void =>
    void unreadable.push({ path, error: aboutFile(join(folder, path), error) as Error });
  const visitFile = (path: string, entry: Dirent): void => {
    try {
      const { kind, ...file } = sortFile(folder, path);
      if (kind === 'module' || kind === 'text') found[kind].push(file);
      else leaveOut(path, kind);
    } catch (error) {
      const isMissing = ['ENOENT', 'ELOOP'].includes((error as NodeJS.ErrnoException).code ?? '');
      if (MODULE_NAME.test(entry.name)) fail(path, error);
      else leaveOut(path, entry.isSymbolicLink() && isMissing ? 'broken-link' : 'unreadable');
    }
  };
  const excepted = except && resolve(except);
  for (const subfolder of subfolders) {
    try {
      for (const entry of readdirSync(join(folder, subfolder), { withFileTypes: true })) {
        const path = join(subfolder, entry.name);
        if (!entry.isDirectory()) visitFile(path, entry);
        else if (resolve(folder, path) === excepted) leaveOut(path, 'output');
        else if (VERSION_CONTROL_FOLDERS.includes(entry.name)) leaveOut(path, 'version-control');
        else subfolders.push(path);
      }
    } catch (error) {
      fail(subfolder, error);
    }
  }
  return { modules: found.module, texts: found.text, unreadable, passedOver };
}

export function sortFile(folder: string, path: string): FoundFile & { readonly kind: 'module' | Reason } {
  const stats = statSync(join(folder, path));
  const { size } = stats;
  // Opening a pipe would wait for its writer.
  if (!stats.isFile()) return { path, size, kind: stats.isDirectory() ? 'folder-link' : 'special' };
  if (MODULE_NAME.test(path)) return { path, size, kind: 'module' };
  const file = openSync(join(folder, path), 'r');
  try {
    // The start settles it for all but text, in which a module may stand anywhere.
    const start = Buffer.allocUnsafe(HEAD_BYTES);
    const head = start.subarray(0, readSync(file, start, { position: 0 }));
    const ofHead = contentOf(head);
    if (ofHead === 'binary' || (ofHead === 'module' && isBinary(head))) return { path, size, kind: ofHead };
    if (size > MAX_INPUT_BYTES) return { path, size, kind: ofHead === 'module' ? ofHead : 'too-large' };
    const bytes = size <= HEAD_BYTES ? head : readFileSync(file);
    const kind = bytes === head ? ofHead : contentOf(bytes);
    const arrays = kind === 'module' ? arraysIn(bytes).map(({ name }) => name) : [];
    return { path, size, kind, ...(arrays.length > 0 && { arrays }) };
  } finally {
    closeSync(file);
  }
}
