import { cfgOf } from '../../../analysis/cfg';
import { constructsOf, type Construct } from '../../../analysis/constructs';
import { append } from '../../../base/maps';
import type { Inst } from '../../../ir/handles';
import type { Module } from '../../../ir/module';
import { mayRemoveIfUnused } from '../../../semantics/obligations';
import { Op } from '../../../spirv/generated/enums';
import type { Observation } from '../runs';
import { makeConstant, seen, type Step, type View } from '../step';
import { isFrame, unneededIn } from '../sweep';
import { callsOf } from './functions';

function effectsIn({ ir, code }: View): Inst[] {
  return code.filter((inst) => !isFrame(ir.op(inst)) && !mayRemoveIfUnused(ir, inst));
}

export const effects: Step = {
  name: 'fewer stores and calls',
  units: (view) => effectsIn(view).map((inst) => seen(view, inst)),
  apply(draft, { inst, value }) {
    if (makeConstant(draft, inst, value)) draft.editor.remove(inst);
  },
};

/** For each block, the terminators of the outermost loop around it, or else of the selections around it. */
function decidersOf(ir: Module): (inst: Inst) => readonly Inst[] {
  const ofLoops = new Map<Construct, Inst[]>();
  const ofBlocks = new Map<number, Inst[][]>();
  for (const func of ir.definedFunctions()) {
    const cfg = cfgOf(ir, func);
    const nesting = constructsOf(ir, cfg);
    cfg.blocks.forEach((block, node) => {
      const lists: Inst[][] = [];
      for (let around = nesting.innermost(node); around; around = around.parent) {
        if (around.kind === 'loop') append(ofLoops, around, ir.terminator(block));
        lists.push(ofLoops.get(around) ?? [ir.terminator(cfg.blocks[around.header])]);
      }
      ofBlocks.set(block, lists);
    });
  }
  return (label) => ofBlocks.get(ir.id(label))!.flat();
}

/** What the run needed in order to get to an instruction, and to give it its operands. */
function sliceOf(ir: Module, run: Observation, focus: Inst): Set<Inst> {
  const deciders = decidersOf(ir);
  const slice = new Set([focus]);
  const add = (insts: Iterable<Inst>): void => {
    for (const inst of insts) if (run.ran.has(inst) || ir.op(inst) === Op.Function) slice.add(inst);
  };
  for (const inst of slice) {
    const [op, func] = [ir.op(inst), ir.functionOf(inst)];
    if (op === Op.Function) add(callsOf(ir, func));
    if (op === Op.Label) add(deciders(inst));
    if (op === Op.FunctionCall && ir.isUsed(ir.id(inst)))
      add(ir.functionInstructions(ir.arg(inst, 0)).filter((inner) => ir.op(inner) === Op.ReturnValue));
    add(ir.idArgs(inst).map((id) => ir.def(id)));
    add([ir.def(func), ir.def(ir.blockOf(inst)), ...(run.writers.get(inst) ?? [])]);
  }
  return slice;
}

export const outsideSlice: Step = {
  ...effects,
  name: 'only what leads to the wrong output',
  units(view) {
    const run = view.focus && view.run();
    if (!run) return [];
    const slice = sliceOf(view.ir, run, view.focus);
    return effectsIn(view).flatMap((inst) => (slice.has(inst) ? [] : seen(view, inst)));
  },
};

export const unused: Step = {
  name: 'without what is unused',
  units: ({ ir }) => unneededIn(ir).map((inst) => ({ inst })),
  apply: ({ spared }, { inst }) => void spared.delete(inst),
};
