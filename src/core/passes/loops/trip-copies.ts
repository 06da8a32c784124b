import type { Editor } from '../../ir/editor';
import type { Block, Id, Inst } from '../../ir/handles';
import { incomingValue, phisOf } from '../../ir/phis';
import { forwardValue, passOnNonUniform } from '../../semantics/inheritance';
import { LoopControl, Op } from '../../spirv/generated/enums';
import { emitLabel, setTerminator } from '../utils/blocks';
import { Cloner } from '../utils/cloner';
import type { CountedLoop } from './counted-loop';

/** What one trip hands to the next: a value for each phi of the header, and the block that it ends in. */
interface Handover {
  readonly values: readonly Id[];
  readonly from: Block;
}

/** The copies go in front. The original stays as the last trip, which ends at the test, so later code needs no change. */
export function unrollFully(editor: Editor, loop: CountedLoop): void {
  const { ir } = editor;
  const { header, test } = loop;
  const { values } = peel(editor, loop, loop.trips);
  phisOf(ir, header).forEach((phi, i) => forwardValue(editor, phi, values[i]));
  for (const merge of new Set([ir.mergeInst(header), ir.mergeInst(ir.blockOf(test))])) if (merge) editor.remove(merge);
  setTerminator(editor, ir.blockOf(test), Op.Branch, [loop.leave]);
}

/** After the trips that are left over, the test can fail only in the first of each `factor`. That is the original. */
export function unrollBy(editor: Editor, loop: CountedLoop, factor: number): void {
  const { ir } = editor;
  const { header, latch } = loop;
  const entry = peel(editor, loop, loop.trips % factor);
  const backEdge = ir.terminator(latch);
  // The copies may return or discard, which a continue construct may not. So they join the body.
  const after = editor.after(backEdge);
  const continueTarget = emitLabel(editor, after);
  editor.emitEffect(after, Op.Branch, [header], backEdge);
  const start = editor.newId();
  const { values } = copyTrips(editor, loop, factor - 1, handoverFrom(editor, loop, latch), start, continueTarget);
  for (const use of ir.uses(header)) if (ir.user(use) === backEdge) editor.setUse(use, start);
  phisOf(ir, header).forEach((phi, i) =>
    editor.rewrite(phi, Op.Phi, [entry.values[i], entry.from, values[i], continueTarget]),
  );
  // The other controls count trips that no longer exist.
  const loopMerge = ir.mergeInst(header);
  editor.rewrite(loopMerge, Op.LoopMerge, [ir.arg(loopMerge, 0), continueTarget, LoopControl.DontUnroll]);
}

function handoverFrom({ ir }: Editor, { header }: CountedLoop, from: Block): Handover {
  return { values: phisOf(ir, header).map((phi) => incomingValue(ir, phi, from)), from };
}

/** Runs the first trips in front of the loop. The header's phis are left to the caller. */
function peel(editor: Editor, loop: CountedLoop, count: number): Handover {
  const { ir } = editor;
  const first = handoverFrom(editor, loop, loop.preheader);
  if (count === 0) return first;
  const start = editor.newId();
  const inLoop = new Set(loop.code);
  for (const use of ir.uses(loop.header)) {
    if (!inLoop.has(ir.user(use)) && ir.op(ir.user(use)) !== Op.Phi) editor.setUse(use, start);
  }
  return copyTrips(editor, loop, count, first, start, loop.header);
}

/** Puts trips whose test says to stay in front of `end`. The first gets the label `start`, and the last goes on to `end`. */
function copyTrips(
  editor: Editor,
  loop: CountedLoop,
  count: number,
  first: Handover,
  start: Block,
  end: Block,
): Handover {
  const { ir } = editor;
  const { header, latch, test } = loop;
  const phis = phisOf(ir, header);
  const skipped = new Set<Inst>([...phis, ir.mergeInst(header)]);
  const code = loop.code.filter((inst) => !skipped.has(inst));
  const before = ir.def(end);
  let handover = first;
  let label = start;
  for (let trip = 1; trip <= count; trip++) {
    const cloner = new Cloner(editor);
    cloner.substitute(header, label);
    handover.values.forEach((value, i) => {
      cloner.substitute(ir.id(phis[i]), value);
      passOnNonUniform(editor, ir.id(phis[i]), value);
    });
    cloner.reserve(code);
    label = trip < count ? editor.newId() : end;
    for (const inst of code) {
      const target = inst === ir.terminator(latch) ? label : inst === test ? cloner.mapped(loop.stay) : undefined;
      if (target) editor.emitEffect(before, Op.Branch, [target], inst);
      else if (inst === loop.exitBranch) editor.emitEffect(before, Op.Unreachable, [], inst);
      else cloner.copy(inst, before);
    }
    handover = { values: phis.map((phi) => cloner.mapped(incomingValue(ir, phi, latch))), from: cloner.mapped(latch) };
  }
  return handover;
}
