import { NO_ID, type Id } from '../../../core/ir/handles';
import { parseModule } from '../../../core/ir/parse';
import { snapshotOf, type Snapshot } from '../../../core/ir/snapshot';
import { matchSnapshots } from '../../../core/session/matched-modules';
import { Printer } from '../../../core/spirv/text/printer';
import {
  diffLines,
  diffLineTokens,
  indented,
  sourceOf,
  type EditedToken,
  type SourceLine,
} from '../../../core/tools/decompile';

/** A line of a unified listing. */
export interface ListedLine {
  readonly sign: ' ' | '-' | '+';
  readonly text: string;
  /** In a line that changed, the ranges of `text` that the other side lacks. */
  readonly edits: readonly (readonly [start: number, end: number])[];
}

export interface SourceHunk {
  /** The first line of its function, or `declarations`. */
  readonly within: string;
  readonly lines: readonly ListedLine[];
}

/** Two modules as source, in which counterparts have one name: A's, unless only B gives one. */
export function sourceHunks(wordsA: Uint32Array, wordsB: Uint32Array, context: number): SourceHunk[] {
  const [a, b] = [wordsA, wordsB].map((words) => snapshotOf(parseModule(words)));
  const matched = matchSnapshots({ a, b });
  const printers = [matched.a, matched.b].map(({ words }) => new Printer(words));
  const nameOf = (id: Id): string | undefined =>
    printers.map((printer) => printer.name(id)).find((name) => !/^\d+$/.test(name));
  const read = ({ words, uids }: Snapshot): Map<Id, readonly SourceLine[]> => {
    const source = sourceOf(parseModule(words, { uids, maxIdBound: Infinity }), { nameOf });
    return new Map(source.parts().map((func) => [func, source.part(func).lines]));
  };
  const [before, after] = [read(matched.a), read(matched.b)];
  return [...new Set([...after.keys(), ...before.keys()])].flatMap((func) => {
    const [linesA, linesB] = [before.get(func) ?? [], after.get(func) ?? []];
    const head = [...linesB, ...linesA].find(({ inst }) => inst !== 0)?.text.replace(/ \{$/, '') ?? '';
    return hunksOf(listed(linesA, linesB), context).map((lines) => ({
      within: func === NO_ID ? 'declarations' : head,
      lines,
    }));
  });
}

function editsOf(line: SourceLine, tokens: readonly EditedToken[], own: EditedToken['edit']): [number, number][] {
  const edits: [number, number][] = [];
  let at = indented(line).length - line.text.length;
  for (const { text, edit } of tokens) {
    if (edit && edit !== own) continue;
    const last = edits.at(-1);
    if (edit && last?.[1] === at) last[1] += text.length;
    else if (edit) edits.push([at, at + text.length]);
    at += text.length;
  }
  return edits;
}

/** In each run of changes, all of A's lines come before B's. */
function listed(before: readonly SourceLine[], after: readonly SourceLine[]): ListedLine[] {
  const lines: ListedLine[] = [];
  let added: ListedLine[] = [];
  const endRun = (): void => {
    for (const line of added) lines.push(line);
    added = [];
  };
  for (const row of diffLines(before, after)) {
    const [a, b] = [before[row.before], after[row.after]];
    if (row.change === 'same') {
      endRun();
      lines.push({ sign: ' ', text: indented(b), edits: [] });
      continue;
    }
    const tokens = row.change === 'changed' ? diffLineTokens(a, b) : [];
    if (row.change !== 'added') lines.push({ sign: '-', text: indented(a), edits: editsOf(a, tokens, 'old') });
    if (row.change !== 'removed') added.push({ sign: '+', text: indented(b), edits: editsOf(b, tokens, 'new') });
  }
  endRun();
  return lines;
}

function hunksOf(lines: readonly ListedLine[], context: number): ListedLine[][] {
  const ranges: [number, number][] = [];
  for (const [index, { sign }] of lines.entries()) {
    if (sign === ' ') continue;
    const last = ranges.at(-1);
    if (last && index - context <= last[1]) last[1] = index + 1 + context;
    else ranges.push([Math.max(index - context, 0), index + 1 + context]);
  }
  return ranges.map(([start, end]) => lines.slice(start, end));
}
