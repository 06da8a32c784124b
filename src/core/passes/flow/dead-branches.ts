import { branchTargets, cfgOf, predecessorsOf, type Cfg, type Node } from '../../analysis/cfg';
import { hasCapability } from '../../ir/capabilities';
import type { Editor } from '../../ir/editor';
import type { Block, Func } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { phisOf } from '../../ir/phis';
import { Capability, Op } from '../../spirv/generated/enums';
import type { Rule } from '../../ir/journal';
import type { Pass } from '../utils/pass';
import { restoreBlockOrder, setTerminator } from '../utils/blocks';
import { knownTargetOf } from '../utils/known-target';
import { dissolveOneWayConstructs } from '../utils/one-way-constructs';
import { removeTrivialPhis } from '../utils/trivial-phis';
import { removeUnreachableCode } from '../utils/unreachable';

const KNOWN_TARGET: Rule = { name: 'known-branch-target', reason: '{0} always goes to {1}.' };
const CONDITIONAL_FALL_THROUGH: Rule = {
  name: 'conditional-fall-through',
  reason: '{0} always goes one way, but {1} is only structured while its target is a case.',
};

export const eliminateDeadBranches: Pass = {
  name: 'eliminate-dead-branches',
  description: 'Replaces branches on constants by jumps, and removes the code that they cut off.',
  run({ ir, editor }) {
    for (const func of ir.definedFunctions()) eliminateDeadBranchesIn(editor, func);
  },
};

export function eliminateDeadBranchesIn(editor: Editor, func: Func): void {
  const { ir } = editor;
  const revision = ir.flowRevision(func);
  foldBranches(editor, cfgOf(ir, func));
  removeUnreachableCode(editor, func);
  dissolveOneWayConstructs(editor, func);
  removeUnreachableCode(editor, func);
  if (ir.flowRevision(func) === revision) return;
  restoreBlockOrder(editor, func);
  const cfg = cfgOf(ir, func);
  const phis = cfg.blocks.flatMap((block) => phisOf(ir, block));
  removeTrivialPhis(editor, phis, cfg);
}

function foldBranches(editor: Editor, cfg: Cfg): void {
  const { ir } = editor;
  const isLive = new Uint8Array(cfg.size);
  const live: Node[] = [0];
  for (const node of live) {
    const block = cfg.blocks[node];
    const target = knownTargetOf(ir, ir.terminator(block));
    if (target && !wouldLoseBackEdge(cfg, node, cfg.node(target))) foldBranch(editor, block, target);
    for (const successor of target
      ? branchTargets(ir, ir.terminator(block)).map((to) => cfg.node(to))
      : cfg.successors[node]) {
      if (!isLive[successor]) live.push(successor);
      isLive[successor] = 1;
    }
  }
}

/** A loop must keep its back edge for as long as it is declared. */
function wouldLoseBackEdge(cfg: Cfg, node: Node, kept: Node): boolean {
  return cfg.successors[node].some(
    (successor) =>
      successor !== kept && cfg.continueTarget[successor] >= 0 && cfg.dominators.dominates(successor, node),
  );
}

function foldBranch(editor: Editor, block: Block, target: Block): void {
  const { ir } = editor;
  const terminator = ir.terminator(block);
  editor.step(KNOWN_TARGET, terminator, ir.def(target));
  if (ir.op(terminator) !== Op.Switch || !ir.mergeInst(block)) return setTerminator(editor, block, Op.Branch, [target]);
  if (ir.argCount(terminator) === 2) return;
  const obstacle = conditionalFallThrough(ir, block, target);
  if (obstacle) return editor.remark(CONDITIONAL_FALL_THROUGH, terminator, ir.terminator(obstacle));
  // It stays a switch for now, since nested code may break out of it.
  setTerminator(editor, block, Op.Switch, [ir.arg(terminator, 0), target]);
}

/** A block that chooses, without a merge instruction, between going on in its own case and entering another. */
function conditionalFallThrough(ir: Module, header: Block, kept: Block): Block | undefined {
  if (!hasCapability(ir, Capability.Shader)) return undefined;
  const merge = ir.arg(ir.mergeInst(header), 0);
  return branchTargets(ir, ir.terminator(header))
    .filter((target) => target !== kept && target !== merge)
    .flatMap((target) => (ir.op(ir.mergeInst(target)) === Op.LoopMerge ? [] : predecessorsOf(ir, target)))
    .find(
      (from) =>
        from !== header &&
        ir.op(ir.terminator(from)) !== Op.Branch &&
        !branchTargets(ir, ir.terminator(from)).includes(merge),
    );
}
