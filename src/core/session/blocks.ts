import { NO_NODE, type Cfg, type Node } from '../analysis/cfg';
import type { Block } from '../ir/handles';
import { Op } from '../spirv/generated/enums';
import { endsInvocation, isReturn } from '../spirv/opcodes';
import { spansOf } from './block-rows';
import type { Comparison } from './comparison';
import { lineAt } from './listing';
import type { BlockSummary, BlockText, Gap, Line } from './models';
import type { Stage } from './stage';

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

export function textOf(comparison: Comparison, block: Block): BlockText {
  const lines = spansOf(comparison, block).map(({ from, to, isHidden }): Line | Gap =>
    isHidden ? { hiddenCount: to - from, uid: comparison.uidAt(from) } : lineAt(comparison, from, 'brief'),
  );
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
