import { cfgOf, type Node } from '../../analysis/cfg';
import { constructsOf, type Construct } from '../../analysis/constructs';
import { ConstantFolder } from '../../semantics/constants/folder';
import type { Editor } from '../../ir/editor';
import type { Block, Func, Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { MAX_GROWTH } from '../../base/limits';
import { LoopControl, Op } from '../../spirv/generated/enums';
import type { Rule } from '../../ir/journal';
import { restoreBlockOrder } from '../utils/blocks';
import { dissolveOneWayConstructs } from '../utils/one-way-constructs';
import { removeUnreachableCode } from '../utils/unreachable';
import type { Pass } from '../utils/pass';
import { copiesFor, countLoop } from './counted-loop';
import { unrollBy, unrollFully } from './trip-copies';

const UNROLL: Rule = { name: 'unroll-loop', reason: '{0} asks for unrolling, and the loop goes round {#1} times.' };
const UNROLL_PARTLY: Rule = {
  name: 'unroll-loop-partly',
  reason: '{0} asks for unrolling. Of its {#1} trips, {#2} now run at a time, and any left over run first.',
};
const FACTOR_ONE: Rule = { name: 'factor-one', reason: 'The loop of {0} already does one trip at a time.' };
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
  run: ({ editor }) => unrollLoops(editor, Infinity),
};

export const loopUnrollPartial: Pass = {
  name: 'loop-unroll-partial',
  description: 'Makes each loop that is marked Unroll and has a known trip count do N trips at a time.',
  parameter: {
    placeholder: 'N',
    isRequired: true,
    complaint: (text) => (/^0*[1-9]\d*$/.test(text) ? undefined : `needs a whole number of at least 1, not ${text}`),
  },
  run: ({ editor, argument }) => unrollLoops(editor, Number(argument)),
};

/** What one run of a pass goes by. */
interface Unrolling {
  readonly folder: ConstantFolder;
  /** The most trips that become one. */
  readonly factor: number;
  /** The merge instructions of the loops that have had their step or their remark, and stay. */
  readonly settled: Set<Inst>;
  room: number;
}

function unrollLoops(editor: Editor, factor: number): void {
  const run: Unrolling = { folder: new ConstantFolder(editor.ir), factor, settled: new Set(), room: MAX_GROWTH };
  for (const func of editor.ir.definedFunctions()) {
    while (unrollInnermostLoops(editor, func, run));
    remarkOnTheRest(editor, func, run.settled);
  }
}

function asksForUnrolling(ir: Module, loopMerge: Inst): boolean {
  return ir.op(loopMerge) === Op.LoopMerge && (ir.literal(loopMerge, 2) & LoopControl.Unroll) !== 0;
}

/** Innermost loops share no blocks, so one analysis serves them all. Returns whether any was unrolled. */
function unrollInnermostLoops(editor: Editor, func: Func, run: Unrolling): boolean {
  const { folder, factor, settled } = run;
  const { ir } = editor;
  const isWanted = (block: Block): boolean =>
    asksForUnrolling(ir, ir.mergeInst(block)) && !settled.has(ir.mergeInst(block));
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
    const loop = countLoop(ir, folder, cfg, construct, nodes, run.room, factor);
    settled.add(loopMerge);
    if (!('trips' in loop)) {
      editor.remark(loop.rule, loopMerge, loop.cause);
      continue;
    }
    run.room -= copiesFor(loop.trips, factor) * loop.size;
    if (loop.trips <= factor) {
      editor.step(UNROLL, loopMerge, loop.trips);
      unrollFully(editor, loop);
    } else if (factor > 1) {
      editor.step(UNROLL_PARTLY, loopMerge, loop.trips, factor);
      unrollBy(editor, loop, factor);
    } else {
      editor.remark(FACTOR_ONE, loopMerge);
    }
  }
  if (ir.flowRevision(func) === revision) return false;
  removeUnreachableCode(editor, func);
  dissolveOneWayConstructs(editor, func);
  removeUnreachableCode(editor, func);
  restoreBlockOrder(editor, func);
  return true;
}

function remarkOnTheRest(editor: Editor, func: Func, settled: ReadonlySet<Inst>): void {
  const { ir } = editor;
  const cfg = cfgOf(ir, func);
  const explained = new Set<Inst>();
  for (const { kind, header, parent } of constructsOf(ir, cfg).all) {
    if (kind !== 'loop') continue;
    const loopMerge = ir.mergeInst(cfg.blocks[header]);
    if (!asksForUnrolling(ir, loopMerge) && !settled.has(loopMerge)) editor.remark(NOT_ASKED, loopMerge);
    const outer = parent?.loop && ir.mergeInst(cfg.blocks[parent.loop.header]);
    if (!outer || !asksForUnrolling(ir, outer) || settled.has(outer) || explained.has(outer)) continue;
    editor.remark(HOLDS_LOOP, outer, loopMerge);
    explained.add(outer);
  }
}
