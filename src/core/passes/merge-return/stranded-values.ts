import type { Cfg, Node } from '../../analysis/cfg';
import type { DominatorTree } from '../../analysis/dominators';
import { memoized } from '../../base/maps';
import { withdrawDescription } from '../../ir/debug-variables';
import type { Editor } from '../../ir/editor';
import { NO_ID, NO_INST, type Block, type Id, type Inst, type Use } from '../../ir/handles';
import type { Rule } from '../../ir/journal';
import type { Module } from '../../ir/module';
import { afterPhis } from '../../ir/phis';
import { dropClaims, inherit, OF_VALUE } from '../../semantics/inheritance';
import { mayPassThroughPhi, mayRepeat } from '../../semantics/obligations';
import { Op } from '../../spirv/generated/enums';
import { Cloner } from '../utils/cloner';
import type { SsaBuilder } from '../utils/ssa-builder';

const CARRY: Rule = {
  name: 'carry-by-phi',
  reason: 'A return now passes by {0}, so it reaches its later uses through a phi.',
};
const RECOMPUTE: Rule = {
  name: 'recompute-pointer',
  reason: 'A return now passes by {0}, and no phi may carry it, so it is computed again where the paths join.',
};
const FORGET: Rule = {
  name: 'forget-debug-value',
  reason: 'A return now passes by {1}, so {0} can no longer name it.',
};

/** The block at whose end or within which a use needs its value. */
function nodeOfUse(ir: Module, cfg: Cfg, use: Use): Node {
  const user = ir.user(use);
  return cfg.node(ir.op(user) === Op.Phi ? ir.arg(user, ir.argIndex(use) + 1) : ir.blockOf(user));
}

function isStranded(ir: Module, cfg: Cfg, dominators: DominatorTree, def: Inst, node: Node): boolean {
  return (
    ir.blockOf(def) !== NO_ID && dominators.reaches(node) && !dominators.dominates(cfg.node(ir.blockOf(def)), node)
  );
}

function valuesOf(ir: Module, cfg: Cfg): Inst[] {
  return cfg.blocks
    .slice(1)
    .flatMap((block) => ir.body(block).filter((inst) => ir.type(inst) && !ir.isDebugInfo(inst)));
}

/** A value that would lose its dominance, and that neither a phi nor a second computation could make up for. */
export function irreplaceableValue(ir: Module, cfg: Cfg, future: DominatorTree): Inst {
  for (const inst of valuesOf(ir, cfg)) {
    for (const use of ir.uses(ir.id(inst))) {
      const node = nodeOfUse(ir, cfg, use);
      const needed = [inst];
      for (const def of needed) {
        if (!isStranded(ir, cfg, future, def, node) || mayPassThroughPhi(ir, def)) continue;
        if (!mayRepeat(ir, def)) return def;
        needed.push(...ir.idArgs(def).map((id) => ir.def(id)));
      }
    }
  }
  return NO_INST;
}

/** Gives each use that its definition no longer dominates a value that does. */
export function restoreDominance(builder: SsaBuilder, isReturnEdge: (from: Node, to: Node) => boolean): void {
  const { editor, cfg } = builder;
  const { ir } = editor;
  // From the end, so that the operands of a recomputed pointer have their turn after it.
  for (const inst of valuesOf(ir, cfg).reverse()) {
    const id = ir.id(inst);
    const isCutOff = (use: Use): boolean => isStranded(ir, cfg, cfg.dominators, inst, nodeOfUse(ir, cfg, use));
    for (const use of ir.debugUses(id).filter(isCutOff)) {
      editor.step(FORGET, ir.user(use), inst);
      if (ir.isAttached(ir.user(use))) withdrawDescription(editor, ir.user(use), id);
    }
    const uses = ir.uses(id).filter(isCutOff);
    if (uses.length === 0) continue;

    const reaching = builder.track({
      type: ir.type(inst),
      initial: NO_ID,
      assignedIn: [cfg.node(ir.blockOf(inst))],
      valueAtEnd: () => id,
      isUnreadEdge: isReturnEdge,
      onPhi: (phi) => inherit(editor, id, ir.id(phi), OF_VALUE),
    });
    const takesPhi = mayPassThroughPhi(ir, inst);
    const copyAt = memoized((join: Node) => copyInto(editor, inst, cfg.blocks[join]));
    editor.step(takesPhi ? CARRY : RECOMPUTE, inst);
    for (const use of uses) {
      const node = nodeOfUse(ir, cfg, use);
      editor.setUse(use, takesPhi ? reaching.atEntry(node) : copyAt(reaching.joinFor(node)));
    }
  }
}

function copyInto(editor: Editor, inst: Inst, block: Block): Id {
  const cloner = new Cloner(editor);
  cloner.reserve([inst]);
  const copy = cloner.copy(inst, afterPhis(editor.ir, block));
  dropClaims(editor, copy);
  return editor.ir.id(copy);
}
