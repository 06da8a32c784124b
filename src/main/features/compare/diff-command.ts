import { diffModules } from '../../../core/diff/diff';
import { unifiedListing } from '../../../core/diff/listing';
import { UsageError } from '../../../core/base/errors';
import { loadWords } from '../../../core/spirv/loading/load';
import { inputName, isStdin, writeOutput } from '../../platform/io';
import { ExitCode, printable, printJson, say, stdout } from '../../platform/terminal';
import { withModule } from '../../sources/input';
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

export async function diff(pathA: string, pathB: string, options: DiffOptions): Promise<void> {
  const { context, targetEnv, json, source } = options;
  if (isStdin(pathA) && isStdin(pathB)) throw new UsageError('only one of the two modules can come from stdin');
  // A broken module is the one that people most want to compare with a good one.
  const load = (bytes: Uint8Array): Uint32Array => loadWords(bytes, { targetEnv, skipValidation: true }).words;
  const [a, b] = [await withModule(pathA, options, load), await withModule(pathB, options, load)];
  if (a.length + b.length > LARGE_WORDS) await optimizeLater();
  const result = diffModules(a, b);
  const hunks = source && (result.identical ? [] : (await import('./source-diff')).sourceHunks(a, b, context));
  const heading = `--- ${printable(inputName(pathA))}\n+++ ${printable(inputName(pathB))}\n`;
  if (json) {
    printJson({ identical: result.identical, counts: result.counts(), hunks });
  } else if (hunks) {
    const isMarked = stdout().isTTY && !process.env.NO_COLOR;
    const listing = heading + hunks.map((hunk) => hunkText(hunk, isMarked)).join('');
    // `writeOutput` would escape the marks. Decompiled text has no control characters of its own.
    if (hunks.length > 0 && isMarked) stdout().write(listing);
    else if (hunks.length > 0) writeOutput('-', listing);
    else if (!result.identical)
      say('The modules differ, but their source is the same. Without --source, diff shows how.');
  } else if (!result.identical) {
    const listing = unifiedListing(result, context)
      .join('\n')
      .replace(/[^\P{Cc}\t\n]/gu, printable);
    writeOutput('-', `${heading}${listing}\n`);
  }
  if (!result.identical) process.exitCode = ExitCode.Failed;
}
