import { dirname, relative, resolve, sep } from 'node:path';
import picomatch from 'picomatch';
import { InputError } from '../../../core/base/errors';
import { splitArguments } from '../../../core/pipeline/flags';
import { namingFile } from '../../platform/file-errors';
import { readRegularFile } from '../../platform/files';
import { outputGuard } from '../../platform/output-guard';
import { statsOf } from '../../platform/outputs/places';
import { parseProject, type ProjectFile, type Settings } from './schema';

const MAX_PROJECT_BYTES = 16 << 20;

type Matcher = (path: string) => boolean;

const matcherOf = (globs: string | string[] = []): Matcher => picomatch(globs, { dot: true, windows: false });

export class Project {
  readonly folder: string;
  private readonly isExcluded: Matcher;
  private readonly rules: readonly { readonly matches: Matcher; readonly settings: Settings }[] | undefined;

  private constructor(
    /** Absolute. */
    readonly file: string,
    private readonly content: ProjectFile,
  ) {
    this.folder = dirname(file);
    this.isExcluded = matcherOf(content.exclude);
    this.rules = content.shaders?.map((settings) => ({ matches: matcherOf(settings.files), settings }));
  }

  static async read(file: string): Promise<Project> {
    outputGuard().noteInput(statsOf(file), { isKept: true });
    const bytes = await readRegularFile(file, MAX_PROJECT_BYTES);
    return namingFile(file, () => new Project(file, parseProject(bytes)));
  }

  /** Whether it lists its shaders, as opposed to taking all that it finds. */
  get hasList(): boolean {
    return this.rules !== undefined;
  }

  /** Its include folders are absolute. */
  settingsOf(path: string): Settings | 'excluded' | 'unlisted' {
    const name = this.nameOf(path);
    if (this.isExcluded(name)) return 'excluded';
    const rules = this.rules?.filter(({ matches }) => matches(name));
    if (rules?.length === 0) return 'unlisted';
    const all = (rules ?? []).reduce<Settings>((earlier, { settings }) => merged(earlier, settings), this.content);
    return {
      ...all,
      includeFolders: all.includeFolders?.map((folder) => resolve(this.folder, folder.replaceAll('\\', '/'))),
      optimize: all.optimize && splitArguments(all.optimize).flags,
    };
  }

  /** A mistyped glob would switch its budgets off unnoticed. */
  requireMatches(paths: readonly string[]): void {
    const names = paths.map((path) => this.nameOf(path));
    for (const [index, { files }] of (this.content.shaders ?? []).entries()) {
      const idle = [files].flat().find((glob) => {
        const matches = matcherOf(glob);
        return !names.some((name) => matches(name));
      });
      if (idle !== undefined) throw new InputError(`${this.file}: shaders[${index}].files: no file matches ${idle}`);
    }
  }

  private nameOf(path: string): string {
    return relative(this.folder, path).replaceAll(sep, '/');
  }
}

function merged(earlier: Settings, later: Settings): Settings {
  const both = <Item>(a: Item[] | undefined, b: Item[] | undefined): Item[] | undefined =>
    a && b ? [...a, ...b] : (a ?? b);
  const keepsCompiler = (later.compiler ?? earlier.compiler) === earlier.compiler;
  return {
    ...earlier,
    ...((later.entryPoint ?? later.stage) && { entryPoints: undefined }),
    ...later,
    compilerFlags: both(keepsCompiler ? earlier.compilerFlags : undefined, later.compilerFlags),
    defines: both(earlier.defines, later.defines),
    includeFolders: both(earlier.includeFolders, later.includeFolders),
    disable: both(earlier.disable, later.disable),
    permutations:
      earlier.permutations && later.permutations
        ? [earlier.permutations].flat().flatMap((a) => [later.permutations].flat().map((b) => ({ ...a, ...b })))
        : (earlier.permutations ?? later.permutations),
    spec: { ...earlier.spec, ...later.spec },
    budgets: (earlier.budgets ?? later.budgets) && { ...earlier.budgets, ...later.budgets },
  };
}
