import { diffModules } from '../../../core/diff/diff';
import { unifiedListing } from '../../../core/diff/listing';
import { UsageError } from '../../../core/base/errors';
import { loadWords } from '../../../core/spirv/loading/load';
import type { NamedModule } from '../../folders/pairs';
import { namingFile } from '../../platform/file-errors';
import { inputName, isStdin, writeOutput } from '../../platform/io';
import { ExitCode, printable, printJson, say, stdout } from '../../platform/terminal';
import { foldersOf, withModule } from '../../sources/input';
import type { SourceOptions } from '../../sources/options';
import type { ListedLine, SourceHunk } from './source-diff';

export interface DiffOptions extends SourceOptions {
  readonly context: number;
  readonly json?: boolean;
  readonly source?: boolean;
}

/** The build runs `diff` to make the code cache, and must stay below this: a cache holds only for its V8's flags. */
const LARGE_WORDS = 50_000;

/** Node 20 spends more on optimizing the many briefly hot functions of a diff than that saves. */
async function optimizeLater(): Promise<void> {
  if (process.versions.v8.startsWith('11.')) (await import('node:v8')).setFlagsFromString('--interrupt-budget=2000000');
}

/** If `isMarked`, the tokens that changed are in reverse video. */
function lineText({ sign, text, edits }: ListedLine, isMarked: boolean): string {
  const marked = isMarked ? edits : [];
  const pieces = marked.map(
    ([start, end], i) => `${text.slice(marked[i - 1]?.[1] ?? 0, start)}\x1b[7m${text.slice(start, end)}\x1b[27m`,
  );
  return `${sign}${pieces.join('')}${text.slice(marked.at(-1)?.[1])}\n`;
}

function hunkText({ within, lines }: SourceHunk, isMarked: boolean): string {
  return `@@ ${within} @@\n${lines.map((line) => lineText(line, isMarked)).join('')}`;
}

export interface Difference {
  readonly identical: boolean;
  readonly counts?: object;
  readonly hunks?: readonly SourceHunk[];
  readonly listing?: string;
}

// A broken module is the one that people most want to compare with a good one.
const load = (bytes: Uint8Array, { targetEnv }: DiffOptions): Uint32Array =>
  loadWords(bytes, { targetEnv, skipValidation: true }).words;

async function differenceOf(
  a: Uint32Array,
  b: Uint32Array,
  { context, json, source }: DiffOptions,
): Promise<Difference> {
  const result = diffModules(a, b);
  const { identical } = result;
  const hunks = !source ? undefined : identical ? [] : (await import('./source-diff')).sourceHunks(a, b, context);
  if (json) return { identical, counts: result.counts(), hunks };
  return { identical, hunks, listing: (hunks ?? identical) ? undefined : unifiedListing(result, context).join('\n') };
}

export async function diffPair({
  a,
  b,
  options,
}: {
  readonly a: NamedModule;
  readonly b: NamedModule;
  readonly options: DiffOptions;
}): Promise<Difference> {
  const read = ({ name, bytes }: NamedModule): Promise<Uint32Array> => namingFile(name, () => load(bytes, options));
  const [first, second] = [await read(a), await read(b)];
  return namingFile(a.name, () => differenceOf(first, second, options));
}

export function printDifference({ identical, hunks, listing }: Difference, nameA: string, nameB: string): void {
  if (identical) return;
  const heading = `--- ${printable(nameA)}\n+++ ${printable(nameB)}\n`;
  if (!hunks) return writeOutput('-', `${heading}${listing!.replace(/[^\P{Cc}\t\n]/gu, printable)}\n`);
  if (hunks.length === 0)
    return say(`${nameA} and ${nameB} differ, but their source is the same. Without --source, diff shows how.`);
  const isMarked = stdout().isTTY && !process.env.NO_COLOR;
  const text = heading + hunks.map((hunk) => hunkText(hunk, isMarked)).join('');
  // `writeOutput` would escape the marks. Decompiled text has no control characters of its own.
  if (isMarked) stdout().write(text);
  else writeOutput('-', text);
}

export async function diff(pathA: string, pathB: string, options: DiffOptions): Promise<void> {
  if (isStdin(pathA) && isStdin(pathB)) throw new UsageError('only one of the two modules can come from stdin');
  const folders = await foldersOf(pathA, pathB);
  if (folders) return (await import('./diff-folders')).diffFolders(folders, options);
  const read = (path: string): Promise<Uint32Array> => withModule(path, options, (bytes) => load(bytes, options));
  const [a, b] = [await read(pathA), await read(pathB)];
  if (a.length + b.length > LARGE_WORDS) await optimizeLater();
  const difference = await differenceOf(a, b, options);
  if (options.json) printJson(difference);
  else printDifference(difference, inputName(pathA), inputName(pathB));
  if (!difference.identical) process.exitCode = ExitCode.Failed;
}
