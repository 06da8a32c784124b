import { branchTargets, cfgOf, predecessorsOf } from '../../../analysis/cfg';
import type { Block, Inst } from '../../../ir/handles';
import type { Module } from '../../../ir/module';
import { phisOf } from '../../../ir/phis';
import { canTakeSuccessor, joinSuccessor } from '../../../passes/flow/merge-blocks';
import { restoreBlockOrder, setTerminator } from '../../../passes/utils/blocks';
import { removeTrivialPhis } from '../../../passes/utils/trivial-phis';
import { removeUnreachableBlocks } from '../../../passes/utils/unreachable';
import { Op } from '../../../spirv/generated/enums';
import { isMerge } from '../../../spirv/opcodes';
import { constantFor, makeConstant, type Draft, type Step, type Unit, type View } from '../cases/step';

/** Removes the blocks that were cut off. Zero stands in for their values. */
export function mendFlow(draft: Draft): void {
  const { ir, editor } = draft;
  const firstNew = ir.instLimit;
  for (const func of ir.definedFunctions().filter((func) => ir.flowRevision(func) > 0)) {
    removeUnreachableBlocks(editor, func);
    restoreBlockOrder(editor, func);
    const phis = ir.blocks(func).flatMap((block) => phisOf(ir, block));
    for (const phi of phis) if (ir.argCount(phi) === 0) makeConstant(draft, phi);
    removeTrivialPhis(editor, phis);
  }
  for (let inst = firstNew as Inst, end = ir.instLimit; inst < end; inst++)
    if (ir.op(inst) === Op.Undef) makeConstant(draft, inst);
}

/** Ends a block with a jump, which may be a new edge. */
export function jump(draft: Draft, block: Block, target: Block): void {
  const { ir, editor } = draft;
  const isNew = !branchTargets(ir, ir.terminator(block)).includes(target);
  setTerminator(editor, block, Op.Branch, [target]);
  for (const phi of isNew ? phisOf(ir, target) : [])
    editor.rewrite(phi, Op.Phi, [...ir.args(phi), constantFor(draft, ir.type(phi)), block]);
}

function isChoice(ir: Module, inst: Inst): boolean {
  return ir.op(inst) === Op.BranchConditional || ir.op(inst) === Op.Switch;
}

/** A loop must keep its back edge. */
function wayTo(ir: Module, branch: Inst, target: Block | undefined): Unit[] {
  const cfg = cfgOf(ir, ir.functionOf(branch));
  const node = cfg.node(ir.blockOf(branch));
  const losesBackEdge = cfg.successors[node].some(
    (next) => cfg.blocks[next] !== target && cfg.structuralDominators.dominates(next, node),
  );
  return target && !losesBackEdge ? [{ inst: branch, other: ir.def(target) }] : [];
}

function goOneWay(draft: Draft, { inst, other }: Required<Unit>): void {
  const { ir, editor } = draft;
  const [block, target] = [ir.blockOf(inst), ir.id(other)];
  // It stays a switch at first, since nested code may break out of it.
  if (ir.op(inst) === Op.Switch && ir.argCount(inst) > 2)
    return setTerminator(editor, block, Op.Switch, [constantFor(draft, ir.typeOf(ir.arg(inst, 0))), target]);
  if (ir.op(ir.mergeInst(block)) === Op.SelectionMerge) editor.remove(ir.mergeInst(block));
  jump(draft, block, target);
}

function branchStep(name: string, choose: (view: View, branch: Inst) => Block | undefined): Step {
  return {
    name,
    units: (view) =>
      view.code.filter((inst) => isChoice(view.ir, inst)).flatMap((inst) => wayTo(view.ir, inst, choose(view, inst))),
    apply: goOneWay,
    finish: mendFlow,
  };
}

export const waysNotTaken = branchStep('without the code that did not run', ({ run }, branch) => {
  const ways = run()?.ways.get(branch);
  return ways?.size === 1 ? [...ways][0] : undefined;
});

export const firstWays = branchStep('first arms only', ({ ir }, branch) => branchTargets(ir, branch).at(0));
export const secondWays = branchStep('second arms only', ({ ir }, branch) => branchTargets(ir, branch).at(1));

export const constructs: Step = {
  name: 'fewer constructs',
  units: ({ ir, code }) => code.filter((inst) => isMerge(ir.op(inst))).map((inst) => ({ inst })),
  apply(draft, { inst }) {
    const { ir, editor } = draft;
    const [header, merge] = [ir.blockOf(inst), ir.arg(inst, 0)];
    editor.remove(inst);
    jump(draft, header, merge);
  },
  finish: mendFlow,
};

export const cases: Step = {
  name: 'fewer cases',
  units: ({ ir, code }) =>
    code
      .filter((inst) => ir.op(inst) === Op.Switch)
      .flatMap((inst) => [...new Set(ir.idArgs(inst).slice(2))].map((target) => ({ inst, other: ir.def(target) }))),
  apply({ ir, editor }, { inst, other }) {
    const kept = ir.args(inst).slice(0, 2);
    for (let start = 2, at = 2; at < ir.argCount(inst); at++) {
      if (!ir.isIdArg(inst, at)) continue;
      if (ir.arg(inst, at) !== ir.id(other)) kept.push(...ir.args(inst).slice(start, at + 1));
      start = at + 1;
    }
    setTerminator(editor, ir.blockOf(inst), Op.Switch, kept);
  },
  finish: mendFlow,
};

/** Joins a block to the next, or else leads its predecessors past it. */
export const blocks: Step = {
  name: 'fewer blocks',
  units: ({ ir, code }) => code.filter((inst) => ir.op(inst) === Op.Branch).map((inst) => ({ inst })),
  apply({ ir, editor }, { inst }) {
    const [block, next] = [ir.blockOf(inst), ir.arg(inst, 0)];
    if (canTakeSuccessor(editor, block)) {
      joinSuccessor(editor, block);
      return;
    }
    const isEmpty = ir.body(block).length === 1 && block !== ir.entryBlock(ir.functionOf(inst));
    const sources = predecessorsOf(ir, block);
    if (!isEmpty || block === next || ir.users(block).some((user) => isMerge(ir.op(user)))) return;
    const hasPhis = phisOf(ir, next).length > 0;
    if (hasPhis && (sources.length !== 1 || predecessorsOf(ir, next).includes(sources[0]))) return;
    for (const use of ir.uses(block)) editor.setUse(use, ir.op(ir.user(use)) === Op.Phi ? sources[0] : next);
    editor.remove(inst);
    editor.remove(ir.def(block));
  },
};
