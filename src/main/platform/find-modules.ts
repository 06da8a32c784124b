import { closeSync, openSync, readdirSync, readFileSync, readSync, statSync, type Dirent } from 'node:fs';
import { join, resolve } from 'node:path';
import { InputError } from '../../core/base/errors';
import { MAX_INPUT_BYTES } from '../../core/base/limits';
import { append } from '../../core/base/maps';
import { contentOf, HEAD_BYTES } from '../../core/spirv/loading/load';
import { aboutFile } from './file-errors';
import { describeLeftOut, groupLeftOut, type LeftOut, type Reason } from './left-out';

/** These count whatever they hold, so that a damaged one is reported. */
const MODULE_NAME = /\.(spv|spvasm)$/i;
/** They can hold plain copies of every module, from every revision. */
export const VERSION_CONTROL_FOLDERS: readonly string[] = ['.git', '.hg', '.svn'];

export interface FoundModule {
  /** Relative to the folder. */
  readonly path: string;
  readonly size: number;
}

/** Every entry below the folder is in one of these. */
export interface FoundModules {
  /** Largest first, so that no core is left alone with a large module at the end. */
  readonly modules: readonly FoundModule[];
  /** Folders, and files with a module's name, that could not be looked at. Each error names its path. */
  readonly unreadable: readonly { readonly path: string; readonly error: Error }[];
  readonly leftOut: readonly LeftOut[];
}

/** Every module below a folder, but for those in `except`. It is an error if there is none. */
export function findModules(folder: string, except?: string): FoundModules {
  const modules: FoundModule[] = [];
  const unreadable: { path: string; error: Error }[] = [];
  const passedOver = new Map<Reason, string[]>();
  const subfolders = [''];
  const leaveOut = (path: string, reason: Reason): void => append(passedOver, reason, path);
  const fail = (path: string, error: unknown): void =>
    void unreadable.push({ path, error: aboutFile(join(folder, path), error) as Error });
  const visitFile = (path: string, entry: Dirent): void => {
    const hasModuleName = MODULE_NAME.test(entry.name);
    try {
      const stats = statSync(join(folder, path));
      // Opening a pipe would wait for its writer.
      if (!stats.isFile()) return leaveOut(path, stats.isDirectory() ? 'folder-link' : 'special');
      const content = hasModuleName ? 'module' : contentOfFile(join(folder, path), stats.size);
      if (content === 'module') modules.push({ path, size: stats.size });
      else leaveOut(path, content);
    } catch (error) {
      const isMissing = ['ENOENT', 'ELOOP'].includes((error as NodeJS.ErrnoException).code ?? '');
      if (hasModuleName) fail(path, error);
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
  const leftOut = groupLeftOut(passedOver);
  if (modules.length === 0) throw unreadable.at(0)?.error ?? noModuleIn(folder, leftOut);
  return { modules: modules.sort((a, b) => b.size - a.size), unreadable, leftOut };
}

function noModuleIn(folder: string, leftOut: readonly LeftOut[]): InputError {
  const lack = `${folder}: there is no .spv or .spvasm file below it, and no other SPIR-V`;
  return new InputError([lack, ...leftOut.map(describeLeftOut)].join('; '));
}

/** The start of a file settles it for all but text, in which comments of any length may come first. */
function contentOfFile(path: string, size: number): ReturnType<typeof contentOf> | 'too-large' {
  const file = openSync(path, 'r');
  try {
    const head = Buffer.allocUnsafe(HEAD_BYTES);
    const content = contentOf(head.subarray(0, readSync(file, head, { position: 0 })));
    if (content !== 'text' || size <= HEAD_BYTES) return content;
    return size > MAX_INPUT_BYTES ? 'too-large' : contentOf(readFileSync(file));
  } finally {
    closeSync(file);
  }
}
