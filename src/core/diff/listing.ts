import { HeaderWord, versionText } from '../spirv/binary';
import { joinTokens, Printer, type Token } from '../spirv/text/printer';
import type { DiffRow, ModuleDiff } from './diff';

/** Prints both modules of a diff in one vocabulary: an id of B goes by the name of its counterpart in A. */
export class DiffPrinter {
  private readonly printerA: Printer;
  private readonly printerB: Printer;
  private readonly newNames = new Map<number, string>();

  constructor(private readonly diff: ModuleDiff) {
    const { a, b, toB } = diff;
    this.printerA = new Printer(a.words);
    this.printerB = new Printer(b.words);
    let taken: Set<string> | undefined;
    for (let node = 1; node < b.nodeLimit; node++) {
      if (!b.id(node) || this.idInA(b.id(node))) continue;
      taken ??= new Set(Array.from(toB, (_, inA) => this.printerA.name(a.id(inA))));
      let name = this.printerB.name(b.id(node));
      while (taken.has(name)) name += '_new';
      taken.add(name);
      this.newNames.set(b.id(node), name);
    }
  }

  tokensOfA(inst: number): Token[] {
    return this.printerA.tokens(this.diff.a.words, this.diff.a.start(inst));
  }

  /** A token's `id` stays that of B. */
  tokensOfB(inst: number): Token[] {
    return this.printerB.tokens(this.diff.b.words, this.diff.b.start(inst)).map((token) => {
      if (!token.id) return token;
      return { ...token, text: `%${this.newNames.get(token.id) ?? this.printerA.name(this.idInA(token.id))}` };
    });
  }

  private idInA(idInB: number): number {
    const { a, b, toA } = this.diff;
    return a.id(toA[b.nodeOf(idInB)]);
  }
}

/** A unified listing, by heading and instruction, without the lines that name the files. Places count instructions. */
export function unifiedListing(diff: ModuleDiff, context = 3): string[] {
  if (diff.identical) return [];
  const printer = new DiffPrinter(diff);
  const rows = diff.rows();
  const lines = headerChanges(diff);
  for (const [start, end] of hunksOf(rows, context)) {
    const hunk = rows.slice(start, end);
    lines.push(hunkHeading(diff, printer, hunk));
    let added: string[] = [];
    const flush = (): void => {
      for (const line of added) lines.push(line);
      added = [];
    };
    for (const { a, b, change } of hunk) {
      if (change === 'same') flush();
      if (a) lines.push(marked(change === 'same' ? ' ' : '-', printer.tokensOfA(a)));
      if (b && change !== 'same') added.push(marked('+', printer.tokensOfB(b)));
    }
    flush();
  }
  return lines;
}

/** Each line of an embedded source gets the mark, so that none can pass for a line of the listing. */
function marked(mark: string, tokens: readonly Token[]): string {
  const text = joinTokens(tokens);
  return mark + (text.includes('\n') ? text.replace(/\r?\n/g, `\n${mark}`) : text);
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
  const name = func ? ` ${(a ? printer.tokensOfA(func) : printer.tokensOfB(func))[0].text}` : '';
  return `@@ -${range('a')} +${range('b')} @@${name}`;
}
