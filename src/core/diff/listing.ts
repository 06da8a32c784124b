import { HeaderWord, versionText } from '../spirv/binary';
import type { DiffRow, ModuleDiff } from './diff';
import { DiffPrinter } from './diff-printer';

/** A unified listing, by heading and instruction, without the lines that name the files. Places count instructions. */
export function unifiedListing(diff: ModuleDiff, context = 3): string[] {
  if (diff.identical) return [];
  const printer = new DiffPrinter(diff);
  const rows = diff.rows();
  const lines = headerChanges(diff);
  for (const [start, end] of hunksOf(rows, context)) {
    const hunk = rows.slice(start, end);
    lines.push(hunkHeading(diff, printer, hunk));
    // In each run of changes, all of A's lines come before B's.
    for (let from = 0, to = 1; from < hunk.length; from = to++) {
      if (hunk[from].change === 'same') {
        lines.push(printer.a.line(' ', hunk[from].a));
        continue;
      }
      while (to < hunk.length && hunk[to].change !== 'same') to++;
      for (let row = from; row < to; row++) if (hunk[row].a) lines.push(printer.a.line('-', hunk[row].a));
      for (let row = from; row < to; row++) if (hunk[row].b) lines.push(printer.b.line('+', hunk[row].b));
    }
  }
  return lines;
}

function headerChanges({ a, b }: ModuleDiff): string[] {
  const fields = ({ words }: typeof a): string[] => [
    `; Version: ${versionText(words[HeaderWord.Version])}`,
    `; Schema: ${words[HeaderWord.Schema]}`,
  ];
  const after = fields(b);
  const lines = fields(a).flatMap((field, index) => (field === after[index] ? [] : [`-${field}`, `+${after[index]}`]));
  return lines.length > 0 ? ['@@ header @@', ...lines] : [];
}

function hunksOf(rows: readonly DiffRow[], context: number): [start: number, end: number][] {
  const hunks: [number, number][] = [];
  rows.forEach(({ change }, row) => {
    if (change === 'same') return;
    const last = hunks.at(-1);
    if (last && row - context <= last[1]) last[1] = row + 1 + context;
    else hunks.push([Math.max(0, row - context), row + 1 + context]);
  });
  return hunks;
}

function hunkHeading(diff: ModuleDiff, printer: DiffPrinter, hunk: readonly DiffRow[]): string {
  const range = (side: 'a' | 'b'): string => {
    const present = hunk.filter((row) => row[side]);
    return `${present.at(0)?.[side] ?? 0},${present.length}`;
  };
  const { a, b } = hunk.find(({ change }) => change !== 'same')!;
  const func = a ? diff.a.functionOf(a) : diff.b.functionOf(b);
  const name = func ? ` ${(a ? printer.a : printer.b).name(func)}` : '';
  return `@@ -${range('a')} +${range('b')} @@${name}`;
}
