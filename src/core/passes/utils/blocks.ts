import { branchTargets, cfgOf, NO_NODE } from '../../analysis/cfg';
import { debugOpOf, locationAt, NOWHERE, restateLocation } from '../../ir/debug-locations';
import { copyDecorations } from '../../ir/decorations';
import type { Editor } from '../../ir/editor';
import { NO_ID, type Block, type Func, type Inst } from '../../ir/handles';
import { dropPhiEntries, entriesOf, phiOperands, phisOf, renamePredecessor } from '../../ir/phis';
import { DebugOp, Op } from '../../spirv/generated/enums';
import type { Rule } from '../../ir/journal';

const REORDER: Rule = { name: 'reorder-blocks', reason: 'Each block of {0} must follow the blocks that dominate it.' };

/** Starts an empty block. The caller fills it by inserting before `before`, which ends a function or starts a block. */
export function emitLabel(editor: Editor, before: Inst): Block {
  return editor.emit(before, Op.Label, NO_ID, []);
}

/** Makes `first` the start of a new block, and returns it. The old block is left without a terminator. */
export function cutBlock(editor: Editor, first: Inst): Block {
  const { ir } = editor;
  const head = ir.blockOf(first);
  const tail = emitLabel(editor, first);
  renamePredecessor(editor, head, tail);
  for (const user of ir.debugUsers(ir.functionOf(first))) {
    const mustStayFirst = debugOpOf(ir, user) === DebugOp.FunctionDefinition && ir.blockOf(user) === tail;
    if (mustStayFirst) editor.move(user, ir.def(tail));
  }
  return tail;
}

/** Makes `first` the start of a new block that the old one branches to, and returns the new one. */
export function splitBlock(editor: Editor, first: Inst): Block {
  const location = locationAt(editor.ir, first);
  const tail = cutBlock(editor, first);
  editor.emitEffect(editor.ir.def(tail), Op.Branch, [tail]);
  restateLocation(editor, first, location, NOWHERE);
  return tail;
}

/** Gives a block another terminator, and drops the phi entries of the edges that this takes away. */
export function setTerminator(editor: Editor, block: Block, op: Op, args: readonly number[]): void {
  const { ir } = editor;
  const terminator = ir.terminator(block);
  const lost = new Set(branchTargets(ir, terminator));
  editor.rewrite(terminator, op, args);
  for (const target of branchTargets(ir, terminator)) lost.delete(target);
  for (const target of lost) dropPhiEntries(editor, target, (from) => from === block);
}

/** Removes blocks and their phi entries elsewhere. Nothing that stays may branch to them or use what they define. */
export function removeBlocks(editor: Editor, blocks: readonly Block[]): void {
  const { ir } = editor;
  const gone = new Set(blocks);
  for (const target of new Set(blocks.flatMap((block) => branchTargets(ir, ir.terminator(block))))) {
    if (!gone.has(target) && ir.def(target)) dropPhiEntries(editor, target, (from) => gone.has(from));
  }
  for (const block of blocks) {
    for (const inst of ir.body(block).reverse()) if (ir.isAttached(inst)) editor.remove(inst);
    editor.remove(ir.def(block));
  }
}

/**
 * Puts a new block in front of a loop header, through which all enter that `isFromOutside`, and returns it. It takes
 * over as merge block or continue target of what ended at the header.
 */
export function insertPreheader(editor: Editor, header: Block, isFromOutside: (block: Block) => boolean): Block {
  const { ir } = editor;
  const entering = ir
    .uses(header)
    .filter((use) => ir.op(ir.user(use)) !== Op.Phi && isFromOutside(ir.blockOf(ir.user(use))));
  const preheader = emitLabel(editor, ir.def(header));
  const branch = editor.emitEffect(ir.def(header), Op.Branch, [header]);
  for (const use of entering) editor.setUse(use, preheader);
  for (const phi of phisOf(ir, header)) {
    const entries = entriesOf(ir, phi);
    const outer = entries.filter(({ from }) => isFromOutside(from));
    let { value } = outer[0];
    if (outer.some((entry) => entry.value !== value)) {
      value = editor.emit(branch, Op.Phi, ir.type(phi), phiOperands(outer), phi);
      copyDecorations(editor, ir.id(phi), value);
    }
    editor.rewrite(phi, Op.Phi, [value, preheader, ...phiOperands(entries.filter(({ from }) => !isFromOutside(from)))]);
  }
  return preheader;
}

/** After edges have come or gone, a block may stand before one that now dominates it. */
export function restoreBlockOrder(editor: Editor, func: Func): void {
  const cfg = cfgOf(editor.ir, func);
  if (cfg.dominators.parent.every((parent, node) => parent === NO_NODE || parent < node)) return;
  editor.step(REORDER, editor.ir.def(func));
  const order = cfg.structuredOrder;
  for (let i = 1; i < order.length; i++) editor.moveBlock(cfg.blocks[order[i]], cfg.blocks[order[i - 1]]);
}
