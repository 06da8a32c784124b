import { cfgOf, predecessorsOf } from '../../analysis/cfg';
import { hasCapability } from '../../ir/capabilities';
import { hasMarkers, locationAt, markerKindOf, NOWHERE, restateLocation } from '../../ir/debug-locations';
import type { Editor } from '../../ir/editor';
import { NO_INST, type Block, type Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { phisOf } from '../../ir/phis';
import { forwardValue } from '../../semantics/inheritance';
import { isConvergent } from '../../semantics/obligations';
import { Capability, Op } from '../../spirv/generated/enums';
import { isMerge } from '../../spirv/opcodes';
import type { Rule } from '../../ir/journal';
import type { Pass } from '../utils/pass';

const JOIN: Rule = { name: 'join-blocks', reason: '{0} is reached only from {1}, which goes nowhere else.' };
const CONVERGENT: Rule = {
  name: 'convergent-code',
  reason: 'Joining {0} to the block before it would change which invocations run {1} together.',
};

export const mergeBlocks: Pass = {
  name: 'merge-blocks',
  description: 'Joins a block to its only predecessor, where that goes nowhere else.',
  run({ ir, editor }) {
    for (const func of ir.definedFunctions()) {
      const cfg = cfgOf(ir, func);
      for (const node of cfg.dominators.preorder) {
        const block = cfg.blocks[node];
        while (ir.def(block) && canTakeSuccessor(editor, block)) joinSuccessor(editor, block);
      }
    }
  },
};

export function canTakeSuccessor(editor: Editor, block: Block): boolean {
  const { ir } = editor;
  const branch = ir.terminator(block);
  if (ir.op(branch) !== Op.Branch) return false;
  const next = ir.arg(branch, 0);
  if (next === block || !hasOnePredecessor(ir, next)) return false;
  const own = ir.mergeInst(block);
  const naming = mergeNaming(ir, next);
  if (own) return ir.op(own) === Op.LoopMerge && canJoinLoopHeader(ir, own, next, naming);
  if (!naming) return true;
  // The block would take over as merge block or continue target, which must have no other role.
  if (mergeNaming(ir, block) || isCase(ir, block)) return false;
  // After a loop, the invocations that left on different trips are together again.
  if (ir.op(naming) !== Op.LoopMerge || ir.arg(naming, 0) !== next) return true;
  const convergent = ir.body(block).find((inst) => isConvergent(ir, inst));
  if (convergent) editor.remark(CONVERGENT, ir.def(next), convergent);
  return !convergent;
}

/** Asked once for each edge, so it must not walk all the edges into a block that has many. */
function hasOnePredecessor(ir: Module, block: Block): boolean {
  return !ir.hasUsers(block, (user) => ir.op(user) !== Op.Phi && !isMerge(ir.op(user)), 2);
}

/** The OpLoopMerge moves to the end of the joined block, so that must be able to end a loop header. */
function canJoinLoopHeader(ir: Module, loopMerge: Inst, next: Block, naming: Inst): boolean {
  const terminator = ir.terminator(next);
  const op = ir.op(terminator);
  if (ir.mergeInst(next) || (op !== Op.Branch && op !== Op.BranchConditional)) return false;
  if (!naming) return true;
  const header = ir.blockOf(loopMerge);
  const isWholeContinue =
    naming === loopMerge && ir.arg(loopMerge, 1) === next && predecessorsOf(ir, header).includes(next);
  return isWholeContinue && !ir.users(header).some((user) => isMerge(ir.op(user)));
}

/** The merge instruction that names a block as its merge block or continue target. */
function mergeNaming(ir: Module, block: Block): Inst {
  return ir.users(block).find((user) => isMerge(ir.op(user))) ?? NO_INST;
}

function isCase(ir: Module, block: Block): boolean {
  return hasCapability(ir, Capability.Shader) && ir.users(block).some((user) => ir.op(user) === Op.Switch);
}

export function joinSuccessor(editor: Editor, block: Block): void {
  const { ir } = editor;
  const branch = ir.terminator(block);
  const next = ir.arg(branch, 0);
  const loopMerge = ir.mergeInst(block);
  editor.step(JOIN, ir.def(next), ir.def(block));
  for (const phi of phisOf(ir, next)) forwardValue(editor, phi, ir.arg(phi, 0));
  if (hasMarkers(ir)) endLocation(editor, branch, next);
  editor.moveBlock(next, block);
  editor.remove(branch);
  editor.replace(ir.def(next), block);
  if (loopMerge) editor.move(loopMerge, ir.terminator(block));
}

/** A marker ends with its block. Without the label, it would spread over code that it does not describe. */
function endLocation(editor: Editor, branch: Inst, next: Block): void {
  const { ir } = editor;
  const spreading = [...locationAt(ir, branch)];
  let first = ir.next(ir.def(next));
  for (let kind = markerKindOf(ir, first); kind !== undefined; kind = markerKindOf(ir, first)) {
    spreading[kind] = NO_INST;
    first = ir.next(first);
  }
  restateLocation(editor, first, NOWHERE, spreading);
}
