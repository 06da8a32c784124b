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

/** The rows below a block's label. */
function rowsOf(comparison: Comparison, block: Block): Span {
  const { ir } = comparison.after;
  return { from: comparison.rowOf(ir.def(block)) + 1, to: comparison.rowOf(ir.terminator(block)) + 1 };
}

export function lineCountOf(comparison: Comparison, block: Block): number {
  const { from, to } = rowsOf(comparison, block);
  return Math.min(to - from, MAX_LINES);
}

/** What a graph shows of a block. */
export function spansOf(comparison: Comparison, block: Block): Span[] {
  const { from, to } = rowsOf(comparison, block);
  if (to - from <= MAX_LINES) return [{ from, to }];
  const shown = (start: number, end: number): Span => ({ from: start, to: end });
  const hidden = (start: number, end: number): Span => ({ from: start, to: end, isHidden: true });
  const tail = to - TAIL_LINES;
  const room = MAX_LINES - TAIL_LINES - 1;
  // The first change is shown, if need be in place of how the block starts.
  const change = comparison.touchedFrom(from) ?? tail;
  if (change < from + room || change >= tail)
    return [shown(from, from + room), hidden(from + room, tail), shown(tail, to)];
  const start = change - LEAD_LINES;
  if (start + room >= tail) return [hidden(from, to - MAX_LINES + 1), shown(to - MAX_LINES + 1, to)];
  return [hidden(from, start), shown(start, start + room - 1), hidden(start + room - 1, tail), shown(tail, to)];
}

/** The line of a block that shows or hides a row; -1 for its label. */
export function lineOf(comparison: Comparison, block: Block, row: number): number {
  let line = -1;
  for (const { from, to, isHidden } of spansOf(comparison, block))
    if (row >= from) line += isHidden ? 1 : Math.min(row + 1, to) - from;
  return line;
}
