import { instructionOf, linesOf } from '../../../core/tools/gpu/machine-code';
import type { Run } from '../../../main/features/gpu/models';

export interface CodeLine {
  /** From 1, in the driver's own text. */
  readonly number: number;
  readonly text: string;
}

/** `renumbered` lines differ only in the numbers of registers or labels. */
export interface CodeRow {
  readonly change: 'same' | 'renumbered' | 'removed' | 'added' | 'changed';
  readonly before?: CodeLine;
  readonly after?: CodeLine;
}

export interface Listing {
  readonly rows: readonly CodeRow[];
  readonly counts: Readonly<Record<'removed' | 'added' | 'renumbered', number>>;
}

function codeLinesOf(code: string): CodeLine[] {
  return linesOf(code).map((line, index) => ({ number: index + 1, text: instructionOf(line).replace(/^\s+/, '  ') }));
}

/** Beside each other, a line that went shares its row with one that came. Without `runs` it is `after` alone. */
export function listingOf(
  before: string | undefined,
  after: string,
  runs: readonly Run[] | undefined,
  isBeside: boolean,
): Listing {
  const counts = { removed: 0, added: 0, renumbered: 0 };
  const later = codeLinesOf(after);
  if (before === undefined || !runs) return { rows: later.map((line) => ({ change: 'same', after: line })), counts };
  const earlier = codeLinesOf(before);
  const rows: CodeRow[] = [];
  let [inA, inB] = [0, 0];
  for (const [alike, removed, added] of runs) {
    for (let at = 0; at < alike; at++) {
      const [a, b] = [earlier[inA++], later[inB++]];
      if (a.text !== b.text) counts.renumbered++;
      rows.push({ change: a.text === b.text ? 'same' : 'renumbered', before: a, after: b });
    }
    const shared = isBeside ? Math.min(removed, added) : 0;
    for (let at = 0; at < shared; at++) rows.push({ change: 'changed', before: earlier[inA++], after: later[inB++] });
    for (let at = shared; at < removed; at++) rows.push({ change: 'removed', before: earlier[inA++] });
    for (let at = shared; at < added; at++) rows.push({ change: 'added', after: later[inB++] });
    counts.removed += removed;
    counts.added += added;
  }
  return { rows, counts };
}

export function isChange({ change }: CodeRow, showsRenumbering: boolean): boolean {
  return change !== 'same' && (showsRenumbering || change !== 'renumbered');
}

/** The first row of each stretch of changes. */
export function changeStarts(rows: readonly CodeRow[], showsRenumbering: boolean): number[] {
  const isAt = (index: number): boolean => index >= 0 && isChange(rows[index], showsRenumbering);
  return [...rows.keys()].filter((index) => isAt(index) && !isAt(index - 1));
}

/** The rows that show the text, in any case. */
export function rowsWith(rows: readonly CodeRow[], text: string, isBeside: boolean): number[] {
  const wanted = text.trim().toLowerCase();
  const has = (line: CodeLine | undefined): boolean => line?.text.toLowerCase().includes(wanted) ?? false;
  const shows = ({ before, after }: CodeRow): boolean => has(after) || ((isBeside || !after) && has(before));
  return wanted ? [...rows.keys()].filter((index) => shows(rows[index])) : [];
}

/** Of ascending rows the next after `current`, or the one before it, going round at the ends. */
export function following(rows: readonly number[], current: number, direction: 1 | -1): number | undefined {
  return direction > 0
    ? (rows.find((row) => row > current) ?? rows.at(0))
    : (rows.findLast((row) => row < current) ?? rows.at(-1));
}
