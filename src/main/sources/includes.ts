// Which files a compiler could read for a shader, without asking it. It errs on the side of too many: it ignores `#if`,
// and looks for each name in every folder in which any compiler would. So a new file that shadows an include counts.
import { readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { MAX_INPUT_BYTES } from '../../core/base/limits';
import { getOrAdd } from '../../core/base/maps';
import { sha256 } from '../platform/hash';

const MAX_FILES = 5000;
const CONTINUATION = /\\(?:\r\n?|\n)/g;
const STRING_OR_COMMENT = /"[^"\r\n]*"|\/\/.*|\/\*[^]*?(?:\*\/|$)/g;
/** Without a name if a macro gives it. */
const INCLUDE = /(?:#[ \t]*include(?:_next)?\b|\b__has_include\w*\s*\()[ \t]*(?:"([^"\r\n]+)"|<([^>\r\n]+)>)?/g;
/** glslang then looks beside the file that this names. */
const MOVING_LINE = /#[ \t]*line\b.*"[^"\r\n]*[/\\]/;
const SLANG_IMPORT = /\b(?:import|__import|__include|implementing)\s+(?:"([^"\r\n]+)"|([\w.]+))\s*;/g;

export interface SourceText {
  /** Without comments. */
  readonly code: string;
  readonly hash: string;
  /** Undefined for one that only the preprocessor can tell. */
  readonly includes: readonly (string | undefined)[];
}

export interface Closure {
  /** By path. The shader is the first. */
  readonly files: ReadonlyMap<string, SourceText>;
  /** Of their paths and contents. Undefined if the compiler may read others. */
  readonly hash: string | undefined;
  /** Whether a macro of this name can make a difference. */
  readonly mayUse: (macro: string) => boolean;
  /** Whether every place that was looked at still holds what it did. */
  readonly isCurrent: () => boolean;
}

/** Empty where there is no file. */
function stampOf(path: string): string {
  try {
    const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
    return stats?.isFile() ? [stats.size, stats.ino, stats.mtimeNs, stats.ctimeNs].join() : '';
  } catch {
    return '';
  }
}

function realPathOf(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return path;
  }
}

function readSource(path: string): SourceText {
  const bytes = readFileSync(path);
  const code = legacyHookDecode(bytes)
    .replace(CONTINUATION, '')
    .replace(STRING_OR_COMMENT, (match) => (match.startsWith('"') ? match : ' '));
  const included = Array.from(code.matchAll(INCLUDE), (match) => match.at(1) ?? match.at(2));
  const imported = Array.from(
    code.matchAll(SLANG_IMPORT),
    ([, quoted, dotted]) => quoted || dotted.replaceAll('.', '/'),
  )
    .flatMap((name) => [name, name.replaceAll('_', '-')])
    .flatMap((name) => [name, `${name}.slang`, `${name}.slang-module`]);
  const includes = [...included, ...imported].flatMap((name) => [name, name?.replaceAll('\\', '/')]);
  if (included.length > 0 && MOVING_LINE.test(code)) includes.push(undefined);
  return { code, hash: sha256(bytes), includes: [...new Set(includes)] };
}

/** Reads each file once, so it serves one run. */
export class Includes {
  private readonly stamps = new Map<string, string>();
  private readonly texts = new Map<string, SourceText | null>();
  private readonly realFolders = new Map<string, string>();
  private readonly closures = new Map<string, Closure>();

  /** Paths are absolute. */
  closureOf(path: string, includeFolders: readonly string[]): Closure {
    return getOrAdd(this.closures, JSON.stringify([path, includeFolders]), () => this.search(path, includeFolders));
  }

  /** Null if it cannot be read. */
  private textAt(path: string): SourceText | null {
    return getOrAdd(this.texts, path, () => {
      try {
        return parseInt(this.stampAt(path)) <= MAX_INPUT_BYTES ? readSource(path) : null;
      } catch {
        return null;
      }
    });
  }

  private stampAt(path: string): string {
    return getOrAdd(this.stamps, path, () => stampOf(path));
  }

  private search(shader: string, includeFolders: readonly string[]): Closure {
    const files = new Map<string, SourceText>();
    const [folders, names, places] = [new Set<string>(), new Set<string>(), new Set([shader])];
    let isWhole = this.stampAt(shader) !== '';
    const addFolder = (given: string): void => {
      // From a link, `..` leads above its target.
      for (const folder of [given, getOrAdd(this.realFolders, given, () => realPathOf(given))]) {
        if (!folders.has(folder)) for (const name of names) places.add(resolve(folder, name));
        folders.add(folder);
      }
    };
    const addName = (name: string): void => {
      if (!names.has(name)) for (const folder of folders) places.add(resolve(folder, name));
      names.add(name);
    };
    includeFolders.forEach(addFolder);
    for (const place of places) {
      if (this.stampAt(place) === '') continue;
      const text = this.textAt(place);
      // A link to a folder above it can give one file ever longer paths.
      if (!text || files.size >= MAX_FILES) {
        isWhole = false;
        continue;
      }
      files.set(place, text);
      addFolder(dirname(place));
      for (const name of text.includes) {
        // Windows would call on another machine for the second.
        if (name === undefined || /^[/\\]{2}/.test(name)) isWhole = false;
        else addName(name);
      }
    }
    const uses = new Map<string, boolean>();
    const holds = (part: string): boolean =>
      getOrAdd(uses, part, () => [...files.values()].some(({ code }) => code.includes(part)));
    return {
      files,
      hash: isWhole ? sha256(JSON.stringify(Array.from(files, ([path, { hash }]) => [path, hash]))) : undefined,
      // Pasting can make any name.
      mayUse: (macro) => !isWhole || holds('##') || holds(macro),
      isCurrent: () => [...places].every((place) => stampOf(place) === this.stampAt(place)),
    };
  }
}
