// How every command gets a module from what the user named. `opt` loads this, so all but the plainest case is in resolve.ts.
import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { UsageError } from '../../core/base/errors';
import { optionsAmong } from '../../core/pipeline/flags';
import { isBinary } from '../../core/spirv/binary';
import { arraysIn, moduleFormOf } from '../../core/spirv/loading/load';
import { namingFile } from '../platform/file-errors';
import { inputName, isStdin, withInput } from '../platform/io';
import type { Compilation } from '../store/history/compilation';
import type { DebugInfo } from '../toolchains/compilers/run-compiler';
import { type SourceOptions } from './options';
import { PROJECT_FILE, projectFileFor } from './project/locate';
import { LABEL_MARK, type ProjectSettings, type Shelf } from './variant';

export interface Needs {
  /** If it is source. By default `none`, as a build ships it. */
  readonly debugInfo?: DebugInfo;
  /** Whether the command heeds a project's settings, which a module has too. */
  readonly hasSettings?: boolean;
  /** Whether a file with several arrays will do as it is. */
  readonly takesArrays?: boolean;
  /** Whether it becomes a session's input, which says how it was compiled. */
  readonly isRecorded?: boolean;
  /** Whether the caller applies the project's optimizer and specialization, and so needs exactly one variant. */
  readonly isShipped?: boolean;
}

export interface ModuleInput extends ProjectSettings {
  readonly bytes: Uint8Array;
  /** The file, unless the module is only a part of it or comes from stdin. */
  readonly path?: string;
  /** Only if it `isRecorded`. */
  readonly compilation?: Compilation;
}

/** Splits `FILE#LABEL`, unless a file has that very name. */
export function splitLabel(input: string): { path: string; label?: string } {
  const at = input.lastIndexOf(LABEL_MARK);
  const hasLabel = at > 0 && !existsSync(input) && existsSync(input.slice(0, at));
  return hasLabel ? { path: input.slice(0, at), label: input.slice(at + 1) } : { path: input };
}

/** For a folder or its project file. */
export async function folderOf(input: string): Promise<string | undefined> {
  if (isStdin(input) || splitLabel(input).label !== undefined) return undefined;
  if (await namingFile(input, () => statSync(input).isDirectory())) return input;
  return basename(input) === PROJECT_FILE ? dirname(input) : undefined;
}

/** For a command that compares two modules, or two folders. */
export async function foldersOf(a: string, b: string): Promise<[string, string] | undefined> {
  const [first, second] = [await folderOf(a), await folderOf(b)];
  if (first !== undefined && second !== undefined) return [first, second];
  if ((first ?? second) === undefined) return undefined;
  const [folder, other] = first === undefined ? [b, a] : [a, b];
  throw new UsageError(`${folder} is a folder, and ${inputName(other)} is not: give two modules or two folders`);
}

/** For a command that takes nothing but folders. A file is one with a single entry. */
export async function shelfFor(input: string): Promise<Shelf> {
  const folder = await folderOf(input);
  return folder === undefined ? { folder: dirname(input), only: basename(input) } : { folder };
}

/** A folder, or a file that stands for several modules, which a command that takes folders treats as one. */
export async function shelfOf(input: string, options: SourceOptions): Promise<Shelf | undefined> {
  const folder = await folderOf(input);
  if (folder !== undefined) return { folder };
  if (isStdin(input) || !isReadableFile(input)) return undefined;
  const shelf = { folder: dirname(input), only: basename(input) };
  if (/\.spv$/i.test(input) && projectFileFor(shelf.folder) === undefined) return undefined;
  const { variants } = await (await import('./find')).findVariants({ ...shelf, options, isSpecialized: true });
  return variants.length > 1 ? shelf : undefined;
}

function isReadableFile(path: string): boolean {
  try {
    accessSync(path, constants.R_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Reads a module in any form, or compiles source. Any error names the input. */
export async function readModuleInput(input: string, options: SourceOptions, needs: Needs = {}): Promise<ModuleInput> {
  const { path, label } = splitLabel(input);
  const bytes = await withInput(path, (read) => read);
  const isPlain = label === undefined && (isBinary(bytes) || (moduleFormOf(bytes) && arraysIn(bytes).length === 0));
  const mayHaveSettings = (needs.hasSettings ?? needs.isShipped) && !isStdin(path) && projectFileFor(dirname(path));
  if (isPlain && !mayHaveSettings) return { bytes, path: isStdin(path) ? undefined : path };
  return (await import('./resolve')).resolveInput({ path, label, bytes }, options, needs);
}

/** As `withInput`, for the bytes of a module. */
export async function withModule<Result>(
  input: string,
  options: SourceOptions,
  work: (bytes: Uint8Array) => Result | Promise<Result>,
  needs?: Needs,
): Promise<Result> {
  const { bytes } = await readModuleInput(input, options, needs);
  return namingFile(inputName(input), () => work(bytes));
}

/** The project's options hold in any case, and its passes unless the command line gives some. */
export function flagsWith({ optimize = [] }: ProjectSettings, given: readonly string[]): string[] {
  const hasPasses = optionsAmong(given).length < given.length;
  const isGiven = (flag: string): boolean => given.some((other) => other.split('=')[0] === flag.split('=')[0]);
  return [...(hasPasses ? optionsAmong(optimize) : optimize).filter((flag) => !isGiven(flag)), ...given];
}
