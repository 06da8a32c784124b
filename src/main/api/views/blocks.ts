import { NO_NODE, type Cfg } from '../../../core/analysis/cfg';
import type { Block } from '../../../core/ir/handles';
import { Op } from '../../../core/spirv/generated/enums';
import { endsInvocation, isReturn } from '../../../core/spirv/opcodes';
import type { Comparison } from './comparison';
import { lineAt } from './listing';
import type { BlockSummary, BlockText } from './models';

const MAX_LINES = 32;
/** A long block still shows how it ends. */
const TAIL_LINES = 6;

export function summarizeBlocks(comparison: Comparison, cfg: Cfg): BlockSummary[] {
  const { after } = comparison;
  const { ir } = after;
  const merges = new Set(cfg.merge);
  const continueTargets = new Set(cfg.continueTarget);
  return cfg.blocks.map((block, node) => {
    const label = ir.def(block);
    const terminator = ir.terminator(block);
    const exit = ir.op(terminator);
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
    const isNew = comparison.changeAt(comparison.rowOfInst(label)) === 'added';
    return {
      uid: after.uid(label),
      name: after.name(block),
      roles,
      change: isNew ? 'added' : comparison.isTouched(label, terminator) ? 'changed' : 'same',
      instructionCount: terminator - label,
    };
  });
}

/** The rows below a block's label. */
function rowsOf(comparison: Comparison, block: Block): { first: number; count: number } {
  const { ir } = comparison.after;
  const label = comparison.rowOfInst(ir.def(block));
  return { first: label + 1, count: comparison.rowOfInst(ir.terminator(block)) - label };
}

export function lineCountOf(comparison: Comparison, block: Block): number {
  return Math.min(rowsOf(comparison, block).count, MAX_LINES);
}

export function textOf(comparison: Comparison, block: Block): BlockText {
  const { first, count } = rowsOf(comparison, block);
  const shown = lineCountOf(comparison, block);
  const gapAt = count > shown ? shown - TAIL_LINES - 1 : shown;
  const lines = Array.from({ length: shown }, (_, index) =>
    index === gapAt
      ? { hiddenCount: count - shown + 1, uid: comparison.uidAt(first + index) }
      : lineAt(comparison, first + index + (index > gapAt ? count - shown : 0), 'brief'),
  );
  return { uid: comparison.after.uidOf(block), lines };
}
