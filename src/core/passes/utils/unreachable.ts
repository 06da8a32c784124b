import { branchTargets, cfgOf, NO_NODE, type Cfg, type Node } from '../../analysis/cfg';
import { constructsOf } from '../../analysis/constructs';
import { undefinedValue } from '../../ir/constants';
import type { Editor } from '../../ir/editor';
import { NO_ID, type Block, type Func, type Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { addUndefinedEntries } from '../../ir/phis';
import { Op } from '../../spirv/generated/enums';
import type { Rule } from '../../ir/journal';
import { removeBlocks, setTerminator } from './blocks';

const UNREACHABLE: Rule = {
  name: 'unreachable-blocks',
  reason: 'No path from the entry leads to {0} or to the blocks that follow only from it ({#1} in all).',
};
const EMPTY_NAMED: Rule = {
  name: 'empty-unreachable-block',
  reason: 'No branch reaches {0}, but {1} names it, so it stays without code.',
};

/** Removes the blocks that no branch reaches and no remaining header names. */
export function removeUnreachableBlocks(editor: Editor, func: Func): void {
  const { ir } = editor;
  const cfg = cfgOf(ir, func);
  if (!cfg.hasUnreachableBlocks || cfg.structuredOrder.length === cfg.size) return;
  const isKept = new Uint8Array(cfg.size);
  for (const node of cfg.structuredOrder) isKept[node] = 1;
  const isTaken = isKept.slice();
  for (let start = 0; start < cfg.size; start++) {
    if (isTaken[start]) continue;
    const region = [start];
    isTaken[start] = 1;
    for (const node of region) {
      for (const successor of cfg.structuralSuccessors(node)) {
        if (!isTaken[successor]) region.push(successor);
        isTaken[successor] = 1;
      }
    }
    const blocks = region.map((node) => cfg.blocks[node]);
    editor.step(UNREACHABLE, ir.def(blocks[0]), blocks.length);
    const stays = (block: Block): boolean => isKept[cfg.node(block)] === 1;
    for (const block of blocks) undefineUses(editor, ir.body(block), stays);
    removeBlocks(editor, blocks);
  }
}

/** Code that never runs may use a value whose definition does not dominate it. When the value goes, it gets none. */
function undefineUses(editor: Editor, definitions: readonly Inst[], stays: (block: Block) => boolean): void {
  const { ir } = editor;
  for (const inst of definitions) {
    if (!ir.id(inst)) continue;
    for (const use of ir.uses(ir.id(inst))) {
      const user = ir.user(use);
      const isEdgeKept = ir.op(user) !== Op.Phi || stays(ir.arg(user, ir.argIndex(use) + 1));
      if (isEdgeKept && stays(ir.blockOf(user))) editor.setUse(use, undefinedValue(editor, ir.type(inst)));
    }
  }
}

/** Removes all code that no branch reaches. Merge blocks and continue targets of reachable headers stay, empty. */
export function removeUnreachableCode(editor: Editor, func: Func): void {
  const { ir } = editor;
  const cfg = cfgOf(ir, func);
  if (!cfg.hasUnreachableBlocks) return;
  const stubs = stubsOf(ir, cfg);
  const stays = (block: Block): boolean => stubs.has(cfg.node(block)) || cfg.isReachable(cfg.node(block));
  for (const [node, { header, target }] of stubs) {
    const block = cfg.blocks[node];
    editor.step(EMPTY_NAMED, ir.def(block), ir.mergeInst(cfg.blocks[header]));
    leadTo(editor, block, target);
    for (const inst of ir.body(block).slice(0, -1).reverse()) {
      undefineUses(editor, [inst], stays);
      if (ir.isAttached(inst)) editor.remove(inst);
    }
  }
  removeUnreachableBlocks(editor, func);
}

function leadTo(editor: Editor, block: Block, target: Block): void {
  const { ir } = editor;
  const terminator = ir.terminator(block);
  const op = target ? Op.Branch : Op.Unreachable;
  const isNewEdge = target !== NO_ID && !branchTargets(ir, terminator).includes(target);
  if (ir.op(terminator) !== op || isNewEdge) setTerminator(editor, block, op, target ? [target] : []);
  if (isNewEdge) addUndefinedEntries(editor, target, [block]);
}

interface Stub {
  /** The block whose merge instruction names it. */
  readonly header: Node;
  /** Where it must branch; NO_ID if it may simply end. */
  readonly target: Block;
}

function stubsOf(ir: Module, cfg: Cfg): Map<Node, Stub> {
  const stubs = new Map<Node, Stub>();
  const isCutOff = (named: Node, header: Node): boolean =>
    named !== NO_NODE && !cfg.isReachable(named) && cfg.isReachable(header);
  if (!cfg.merge.some(isCutOff) && !cfg.continueTarget.some(isCutOff)) return stubs;
  const constructs = constructsOf(ir, cfg);
  for (const { header, merge, continueTarget, parent } of constructs.all) {
    if (!cfg.isReachable(header)) continue;
    if (continueTarget !== NO_NODE && !cfg.isReachable(continueTarget)) {
      stubs.set(continueTarget, { header, target: cfg.blocks[header] });
    }
    if (cfg.isReachable(merge) || stubs.has(merge)) continue;
    // In a continue construct every path, even one that is never taken, must lead to the back edge.
    const loop = constructs.continueConstructOf(merge);
    const onward = loop && parent ? cfg.blocks[parent === loop ? loop.header : parent.merge] : NO_ID;
    stubs.set(merge, { header, target: onward });
  }
  return stubs;
}
