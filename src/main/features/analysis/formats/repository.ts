import { existsSync, readdirSync, realpathSync, statSync, type Dirent } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { append, getOrAdd } from '../../../../core/base/maps';
import { VERSION_CONTROL_FOLDERS } from '../../../platform/find-modules';

/** The tree to which a code review relates paths, and the sources in it. */
export class Repository {
  readonly root: string;
  private readonly sources = new Map<string, string | null>();
  private filesByName: Map<string, string[]> | undefined;
  /** Where a source is looked for by its name. Without version control the root may be a whole disk. */
  private readonly searched: string;

  /** It is the one around `workingFolder` if that holds the input, or else the input's own, or else that folder itself. */
  constructor(
    input: string,
    private readonly workingFolder: string,
  ) {
    const path = realPathOf(resolve(workingFolder, input));
    const roots = [realPathOf(workingFolder), path].flatMap((start) => foldersUpFrom(start).find(isRoot) ?? []);
    const root = roots.find((candidate) => isWithin(candidate, path));
    this.root = root ?? realPathOf(workingFolder);
    this.searched = root ?? path;
  }

  /** Relative to the root, or absolute if it lies outside. */
  pathOf(file: string): string {
    const given = resolve(this.workingFolder, file);
    const path = [given, realPathOf(given)].find((candidate) => isWithin(this.root, candidate));
    return path === undefined ? given : relative(this.root, path);
  }

  /**
   * Debug info names a source as its compiler was told, in some folder and perhaps on another machine. Null unless
   * one file fits better than all others.
   */
  sourceOf(module: string, name: string): string | null {
    const folder = realPathOf(dirname(resolve(this.workingFolder, module)));
    return getOrAdd(this.sources, `${folder}\0${name}`, () => {
      const near = [folder, ...foldersUpFrom(folder).filter((base) => isWithin(this.root, base)), this.workingFolder];
      const path = near.map((base) => resolve(base, name.replaceAll('\\', '/'))).find(isFile) ?? this.byEnding(name);
      return path ? this.pathOf(path) : null;
    });
  }

  private byEnding(name: string): string | undefined {
    const parts = name.split(/[/\\]/).reverse();
    let candidates = (this.filesByName ??= filesBelow(this.searched)).get(parts[0]) ?? [];
    for (let depth = 1; candidates.length > 1 && depth < parts.length; depth++)
      candidates = candidates.filter((path) => path.split(sep).at(-1 - depth) === parts[depth]);
    return candidates.length === 1 ? candidates[0] : undefined;
  }
}

function isRoot(folder: string): boolean {
  return VERSION_CONTROL_FOLDERS.some((name) => existsSync(join(folder, name)));
}

function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}

function realPathOf(path: string): string {
  return existsSync(path) ? realpathSync(path) : resolve(path);
}

function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

function foldersUpFrom(path: string): string[] {
  return dirname(path) === path ? [path] : [path, ...foldersUpFrom(dirname(path))];
}

function filesBelow(root: string): Map<string, string[]> {
  const byName = new Map<string, string[]>();
  const folders = [root];
  for (const folder of folders) {
    for (const entry of entriesOf(folder)) {
      if (entry.isFile()) append(byName, entry.name, join(folder, entry.name));
      else if (entry.isDirectory() && !VERSION_CONTROL_FOLDERS.includes(entry.name))
        folders.push(join(folder, entry.name));
    }
  }
  return byName;
}

/** A source that is not found leaves its findings at the module. */
function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
