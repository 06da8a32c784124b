import { closeSync, openSync, readdirSync, readSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { InputError } from '../../core/base/errors';
import { HEAD_BYTES, looksLikeModule } from '../../core/spirv/loading/load';
import { aboutFile } from './file-errors';

/** These count whatever they hold, so that a damaged one is reported. */
const MODULE_NAME = /\.(spv|spvasm)$/i;

export interface FoundModule {
  /** Relative to the folder. */
  readonly path: string;
  readonly size: number;
}

export interface FoundModules {
  /** Largest first, so that no core is left alone with a large module at the end. */
  readonly modules: readonly FoundModule[];
  /** What could not be looked at. Each error names its path. */
  readonly unreadable: readonly { readonly path: string; readonly error: Error }[];
}

/** Every module below a folder, but for those in `except`. It is an error if there is none. */
export function findModules(folder: string, except?: string): FoundModules {
  const modules: FoundModule[] = [];
  const unreadable: { path: string; error: Error }[] = [];
  const subfolders = [''];
  const visit = (path: string, action: (fullPath: string) => void): void => {
    try {
      action(join(folder, path));
    } catch (error) {
      unreadable.push({ path, error: aboutFile(join(folder, path), error) as Error });
    }
  };
  const addModule = (path: string): void =>
    visit(path, (fullPath) => {
      const stats = statSync(fullPath);
      if (stats.isFile()) modules.push({ path, size: stats.size });
    });
  const excepted = except && resolve(except);
  for (const subfolder of subfolders) {
    visit(subfolder, (fullPath) => {
      for (const entry of readdirSync(fullPath, { withFileTypes: true })) {
        const path = join(subfolder, entry.name);
        if (entry.isDirectory() && resolve(folder, path) !== excepted) subfolders.push(path);
        else if (MODULE_NAME.test(entry.name) || holdsModule(join(folder, path))) addModule(path);
      }
    });
  }
  if (modules.length === 0) {
    throw (
      unreadable.at(0)?.error ??
      new InputError(`${folder}: there is no .spv or .spvasm file below it, and no other SPIR-V`)
    );
  }
  return { modules: modules.sort((a, b) => b.size - a.size), unreadable };
}

/** A file that cannot be read, and whose name promises nothing, is passed over. */
function holdsModule(path: string): boolean {
  let file: number | undefined;
  try {
    // Opening a pipe would wait for its writer.
    if (!statSync(path).isFile()) return false;
    file = openSync(path, 'r');
    const head = Buffer.allocUnsafe(HEAD_BYTES);
    return looksLikeModule(head.subarray(0, readSync(file, head)));
  } catch {
    return false;
  } finally {
    if (file !== undefined) closeSync(file);
  }
}
