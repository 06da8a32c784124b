import { NO_NODE, type Cfg, type Node } from '../analysis/cfg';
import type { Block } from '../ir/handles';
import { Op } from '../spirv/generated/enums';
import { endsInvocation, isReturn } from '../spirv/opcodes';
import type { Comparison } from './comparison';
import { lineAt } from './listing';
import type { BlockSummary, BlockText, Gap, Line } from './models';
import type { Stage } from './stage';

const MAX_LINES = 32;
/** A long block still shows how it ends. */
const TAIL_LINES = 6;
/** Shown above a change in the middle of a long block. */
const LEAD_LINES = 4;

/** Gives the summary of any node of a graph of `after`. */
export function blockSummarizer(cfg: Cfg): (comparison: Comparison, node: Node) => BlockSummary {
  const merges = new Set(cfg.merge);
  const continueTargets = new Set(cfg.continueTarget);
  return (comparison, node) => {
    const { after } = comparison;
    const block = cfg.blocks[node];
    const exit = after.ir.op(after.ir.terminator(block));
    const isLoop = cfg.continueTarget[node] !== NO_NODE;
    const roles = [
      node === 0 && 'entry',
      !cfg.isReachable(node) && 'unreachable',
      merges.has(node) && 'merge',
      continueTargets.has(node) && 'continue',
      isLoop && 'loop',
      !isLoop && cfg.merge[node] !== NO_NODE && (exit === Op.Switch ? 'switch' : 'if'),
      isReturn(exit) && 'return',
      endsInvocation(exit) && 'kill',
    ].filter((role) => role !== false);
    return {
      uid: after.uidOf(block),
      name: after.name(block),
      roles,
      change: comparison.changeOf(block),
      instructionCount: lengthOf(after, block),
    };
  };
}

/** How many instructions follow a block's label. */
export function lengthOf(stage: Stage, block: Block): number {
  return stage.distance(stage.ir.def(block), stage.ir.terminator(block));
}

export function isSameSummary(a: BlockSummary, b: BlockSummary): boolean {
  const hasSameRoles = a.roles.length === b.roles.length && a.roles.every((role, index) => role === b.roles[index]);
  return hasSameRoles && a.name === b.name && a.change === b.change && a.instructionCount === b.instructionCount;
}

/** The rows below a block's label. */
function rowsOf(comparison: Comparison, block: Block): { first: number; count: number } {
  const { ir } = comparison.after;
  const label = comparison.rowOf(ir.def(block));
  return { first: label + 1, count: comparison.rowOf(ir.terminator(block)) - label };
}

export function lineCountOf(comparison: Comparison, block: Block): number {
  return Math.min(rowsOf(comparison, block).count, MAX_LINES);
}

export function textOf(comparison: Comparison, block: Block): BlockText {
  const { first, count } = rowsOf(comparison, block);
  const shown = lineCountOf(comparison, block);
  const rows = (from: number, length: number): Line[] =>
    Array.from({ length }, (_, index) => lineAt(comparison, first + from + index, 'brief'));
  const gap = (from: number, to: number): Gap => ({ hiddenCount: to - from, uid: comparison.uidAt(first + from) });
  if (count === shown) return { uid: comparison.after.uidOf(block), lines: rows(0, count) };

  const tail = count - TAIL_LINES;
  const room = shown - TAIL_LINES - 1;
  let change = 0;
  while (change < tail && comparison.changeAt(first + change) === 'same') change++;
  // The first change is shown, if need be in place of how the block starts.
  const start = change < room || change === tail ? 0 : change - LEAD_LINES;
  const lines =
    start === 0
      ? [...rows(0, room), gap(room, tail), ...rows(tail, TAIL_LINES)]
      : start + room < tail
        ? [gap(0, start), ...rows(start, room - 1), gap(start + room - 1, tail), ...rows(tail, TAIL_LINES)]
        : [gap(0, count - shown + 1), ...rows(count - shown + 1, shown - 1)];
  return { uid: comparison.after.uidOf(block), lines };
}

/** Of a block that only `before` has. Its instructions may live on in other blocks. */
export function lostTextOf(comparison: Comparison, uid: number): BlockText | undefined {
  const { ir } = comparison.before;
  const label = comparison.before.inst(uid);
  if (ir.op(label) !== Op.Label) return undefined;
  const lines = textOf(comparison.beforeAlone, ir.id(label)).lines.map((line) =>
    'tokens' in line ? { ...line, change: comparison.changeAt(comparison.rowOf(line.uid)) } : line,
  );
  return { uid, lines };
}
