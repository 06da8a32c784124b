import type { Block } from '../ir/handles';
import type { Comparison } from './comparison';

const MAX_LINES = 32;
/** A long block still shows how it ends. */
const TAIL_LINES = 6;
/** Shown above a change in the middle of a long block. */
const LEAD_LINES = 4;

/** Rows of the listing, up to but not including `to`. Hidden ones take one line together. */
export interface Span {
  readonly from: number;
  readonly to: number;
  readonly isHidden?: true;
}

/** The rows below a block's label, without the debug info that stayed as it was: that would crowd out the code. */
class BlockRows {
  readonly from: number;
  readonly to: number;
  private readonly hasDebugInfo: boolean;

  constructor(
    private readonly comparison: Comparison,
    block: Block,
  ) {
    const { ir } = comparison.after;
    this.from = comparison.rowOf(ir.def(block)) + 1;
    this.to = comparison.rowOf(ir.terminator(block)) + 1;
    this.hasDebugInfo = ir.importsDebugInfo();
  }

  startingAt(start: number, count: number): number[] {
    const rows = [];
    for (let row = start; row < this.to && rows.length < count; row++) if (this.holds(row)) rows.push(row);
    return rows;
  }

  before(end: number, count: number): number[] {
    const rows = [];
    for (let row = end - 1; row >= this.from && rows.length < count; row--) if (this.holds(row)) rows.push(row);
    return rows.reverse();
  }

  private holds(row: number): boolean {
    const { comparison } = this;
    if (!this.hasDebugInfo || comparison.changeAt(row) !== 'same') return true;
    return !comparison.after.ir.isDebugInfo(comparison.after.inst(comparison.uidAt(row)));
  }
}

export function lineCountOf(comparison: Comparison, block: Block): number {
  const rows = new BlockRows(comparison, block);
  return rows.startingAt(rows.from, MAX_LINES).length;
}

/** What a graph shows of a block, line by line. */
export function spansOf(comparison: Comparison, block: Block): Span[] {
  const rows = new BlockRows(comparison, block);
  const { from, to } = rows;
  const shown = (some: readonly number[]): Span[] => some.map((row) => ({ from: row, to: row + 1 }));
  const hidden = (start: number, end: number): Span => ({ from: start, to: end, isHidden: true });
  const head = rows.startingAt(from, MAX_LINES + 1);
  if (head.length <= MAX_LINES) return shown(head);
  const tail = rows.before(to, TAIL_LINES);
  const room = MAX_LINES - TAIL_LINES - 1;
  // The first change is shown, if need be in place of how the block starts.
  const change = comparison.touchedFrom(from) ?? to;
  if (change < head[room] || change >= tail[0])
    return [...shown(head.slice(0, room)), hidden(head[room], tail[0]), ...shown(tail)];
  const middle = rows.startingAt(rows.before(change, LEAD_LINES)[0], room + 1);
  if ((middle.at(room) ?? to) >= tail[0]) {
    const end = rows.before(to, MAX_LINES - 1);
    return [hidden(from, end[0]), ...shown(end)];
  }
  const lead = hidden(from, middle[0]);
  return [lead, ...shown(middle.slice(0, room - 1)), hidden(middle[room - 1], tail[0]), ...shown(tail)];
}

/** The line of a block that shows or hides a row, or else the last line above it; -1 for its label. */
export function lineOf(comparison: Comparison, block: Block, row: number): number {
  return spansOf(comparison, block).findLastIndex(({ from }) => from <= row);
}
