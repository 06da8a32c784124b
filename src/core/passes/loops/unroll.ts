import { cfgOf, type Node } from '../../analysis/cfg';
import { constructsOf, type Construct } from '../../analysis/constructs';
import { ConstantFolder } from '../../semantics/constants/folder';
import type { Editor } from '../../ir/editor';
import type { Block, Func, Id, Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { incomingValue, phisOf } from '../../ir/phis';
import { MAX_GROWTH } from '../../base/limits';
import { forwardValue, passOnNonUniform } from '../../semantics/inheritance';
import { LoopControl, Op } from '../../spirv/generated/enums';
import type { Rule } from '../../ir/journal';
import { restoreBlockOrder, setTerminator } from '../utils/blocks';
import { Cloner } from '../utils/cloner';
import { dissolveOneWayConstructs } from '../utils/one-way-constructs';
import { removeUnreachableCode } from '../utils/unreachable';
import type { Pass } from '../utils/pass';
import { countLoop, type CountedLoop } from './counted-loop';

const UNROLL: Rule = { name: 'unroll-loop', reason: '{0} asks for unrolling, and the loop goes round {#1} times.' };
const NOT_ASKED: Rule = {
  name: 'not-marked-unroll',
  reason: 'The loop of {0} is not unrolled: it is not marked Unroll.',
};
const HOLDS_LOOP: Rule = {
  name: 'inner-loop-stays',
  reason: 'The loop of {0} is not unrolled: it holds the loop of {1}, which stays.',
};

export const loopUnroll: Pass = {
  name: 'loop-unroll',
  description: 'Replaces each loop that is marked Unroll and has a known trip count by a copy for each trip.',
  run({ ir, editor }) {
    const folder = new ConstantFolder(ir);
    const budget = { room: MAX_GROWTH };
    for (const func of ir.definedFunctions()) {
      const declined = new Set<Inst>();
      while (unrollInnermostLoops(editor, folder, func, declined, budget));
      remarkOnTheRest(editor, func, declined);
    }
  },
};

function asksForUnrolling(ir: Module, loopMerge: Inst): boolean {
  return ir.op(loopMerge) === Op.LoopMerge && (ir.literal(loopMerge, 2) & LoopControl.Unroll) !== 0;
}

/** Innermost loops share no blocks, so one analysis serves them all. Returns whether any was unrolled. */
function unrollInnermostLoops(
  editor: Editor,
  folder: ConstantFolder,
  func: Func,
  declined: Set<Inst>,
  budget: { room: number },
): boolean {
  const { ir } = editor;
  const isWanted = (block: Block): boolean =>
    asksForUnrolling(ir, ir.mergeInst(block)) && !declined.has(ir.mergeInst(block));
  if (!ir.blocks(func).some(isWanted)) return false;
  removeUnreachableCode(editor, func);
  const cfg = cfgOf(ir, func);
  const constructs = constructsOf(ir, cfg);
  const candidates = new Map<Construct | undefined, Node[]>();
  for (const construct of constructs.all) {
    if (construct.kind !== 'loop') continue;
    candidates.delete(construct.parent?.loop);
    if (isWanted(cfg.blocks[construct.header])) candidates.set(construct, []);
  }
  for (let node = 0; node < cfg.size; node++) candidates.get(constructs.innermost(node)?.loop)?.push(node);

  const revision = ir.flowRevision(func);
  // The last goes first, since a loop's header may be the merge block of the one before it.
  for (const [construct, nodes] of [...candidates].reverse()) {
    if (!construct) continue;
    const loopMerge = ir.mergeInst(cfg.blocks[construct.header]);
    const loop = countLoop(ir, folder, cfg, construct, nodes, budget.room);
    if ('trips' in loop) {
      budget.room -= loop.trips * loop.size;
      editor.step(UNROLL, loopMerge, loop.trips);
      unroll(editor, loop);
    } else {
      editor.remark(loop.rule, loopMerge, loop.cause);
      declined.add(loopMerge);
    }
  }
  if (ir.flowRevision(func) === revision) return false;
  removeUnreachableCode(editor, func);
  dissolveOneWayConstructs(editor, func);
  removeUnreachableCode(editor, func);
  restoreBlockOrder(editor, func);
  return true;
}

/** The copies go in front. The original stays as the last trip, which ends at the test, so later code needs no change. */
function unroll(editor: Editor, loop: CountedLoop): void {
  const { ir } = editor;
  const { header, latch, test } = loop;
  const phis = phisOf(ir, header);
  const loopMerge = ir.mergeInst(header);
  const skipped = new Set([...phis, loopMerge]);
  const code = loop.code.filter((inst) => !skipped.has(inst));
  const inLoop = new Set(loop.code);
  const labelFor = (trip: number): Block => (trip < loop.trips ? editor.newId() : header);

  let start = labelFor(0);
  for (const use of ir.uses(header)) {
    if (!inLoop.has(ir.user(use)) && ir.op(ir.user(use)) !== Op.Phi) editor.setUse(use, start);
  }
  let values = phis.map((phi) => incomingValue(ir, phi, loop.preheader));
  for (let trip = 0; trip < loop.trips; trip++) {
    const cloner = new Cloner(editor);
    cloner.substitute(header, start);
    phis.forEach((phi, i) => {
      cloner.substitute(ir.id(phi), values[i]);
      passOnNonUniform(editor, ir.id(phi), values[i]);
    });
    cloner.reserve(code);
    const next = labelFor(trip + 1);
    for (const inst of code) {
      const target: Id | undefined =
        inst === ir.terminator(latch) ? next : inst === test ? cloner.mapped(loop.stay) : undefined;
      if (target) editor.emitEffect(ir.def(header), Op.Branch, [target], inst);
      else if (inst === loop.exitBranch) editor.emitEffect(ir.def(header), Op.Unreachable, [], inst);
      else cloner.copy(inst, ir.def(header));
    }
    values = phis.map((phi) => cloner.mapped(incomingValue(ir, phi, latch)));
    start = next;
  }

  phis.forEach((phi, i) => forwardValue(editor, phi, values[i]));
  for (const merge of new Set([loopMerge, ir.mergeInst(ir.blockOf(test))])) if (merge) editor.remove(merge);
  setTerminator(editor, ir.blockOf(test), Op.Branch, [loop.leave]);
}

function remarkOnTheRest(editor: Editor, func: Func, declined: ReadonlySet<Inst>): void {
  const { ir } = editor;
  const cfg = cfgOf(ir, func);
  const explained = new Set(declined);
  for (const { kind, header, parent } of constructsOf(ir, cfg).all) {
    if (kind !== 'loop') continue;
    const loopMerge = ir.mergeInst(cfg.blocks[header]);
    if (!asksForUnrolling(ir, loopMerge)) editor.remark(NOT_ASKED, loopMerge);
    const outer = parent?.loop && ir.mergeInst(cfg.blocks[parent.loop.header]);
    if (!outer || !asksForUnrolling(ir, outer) || explained.has(outer)) continue;
    editor.remark(HOLDS_LOOP, outer, loopMerge);
    explained.add(outer);
  }
}
