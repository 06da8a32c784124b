// Slices back from the wrong output, along what the run really did.
import { callsOf } from '../../../analysis/call-graph';
import { cfgOf } from '../../../analysis/cfg';
import { constructsOf, type Construct } from '../../../analysis/constructs';
import { getOrAdd } from '../../../base/maps';
import type { Block, Inst } from '../../../ir/handles';
import type { Module } from '../../../ir/module';
import { Op } from '../../../spirv/generated/enums';
import { isBranch, isMerge, isTerminator } from '../../../spirv/opcodes';
import type { Observation } from '../cases/runs';
import { seen, type Step } from '../cases/step';
import { effects, effectsIn } from './effects';
import { constructs } from './flow';

/**
 * For each block, the terminators that decide whether and how often it runs: that of each selection around it, and
 * each that leaves a loop or switch around it.
 */
function decidersIn(ir: Module): Map<Block, Inst[][]> {
  const deciders = new Map<Block, Inst[][]>();
  for (const func of ir.definedFunctions()) {
    const cfg = cfgOf(ir, func);
    const nesting = constructsOf(ir, cfg);
    const known = new Map<Construct, Inst[]>();
    const decidersOf = ({ kind, header, merge, continueTarget }: Construct): Inst[] =>
      [
        header,
        ...(kind === 'selection' ? [] : cfg.predecessors[merge]),
        ...(kind === 'loop' ? cfg.predecessors[continueTarget] : []),
      ].map((node) => ir.terminator(cfg.blocks[node]));
    cfg.blocks.forEach((block, node) => {
      const lists: Inst[][] = [];
      const own = nesting.headedBy(node);
      for (let around = own?.kind === 'loop' ? own : nesting.enclosing(node); around; around = around.parent)
        lists.push(getOrAdd(known, around, decidersOf.bind(undefined, around)));
      deciders.set(block, lists);
    });
  }
  return deciders;
}

function sliceOf(ir: Module, run: Observation, focus: Inst): Set<Inst> {
  const deciders = decidersIn(ir);
  const slice = new Set([focus]);
  const add = (insts: Iterable<Inst>): void => {
    for (const inst of insts) if (run.ran.has(inst) || ir.op(inst) === Op.Function) slice.add(inst);
  };
  const isExit = (inst: Inst): boolean => isTerminator(ir.op(inst)) && !isBranch(ir.op(inst));
  for (const inst of slice) {
    const [op, func] = [ir.op(inst), ir.functionOf(inst)];
    if (op === Op.Label) add(deciders.get(ir.id(inst))!.flat());
    if (op === Op.Phi) add(ir.args(inst).flatMap((id, at) => (at % 2 === 1 ? ir.terminator(id) : [])));
    if (op === Op.Function) add([...ir.functionInstructions(func).filter(isExit), ...callsOf(ir, func)]);
    const operands = isBranch(op) ? ir.idArgs(inst).filter((id) => ir.opOf(id) !== Op.Label) : ir.idArgs(inst);
    add([...operands, func, ir.blockOf(inst)].map((id) => ir.def(id)));
    add(run.writers.get(inst) ?? []);
  }
  return slice;
}

export const outsideSlice: Step = {
  name: 'only what leads to the wrong output',
  units(view) {
    const { ir, code, focus } = view;
    const run = focus && view.run();
    if (!run) return [];
    const slice = sliceOf(ir, run, focus);
    const idle = code.filter((inst) => isMerge(ir.op(inst)) && !slice.has(ir.terminator(ir.blockOf(inst))));
    return [...idle, ...effectsIn(view).filter((inst) => !slice.has(inst))]
      .sort((a, b) => a - b)
      .map((inst) => seen(view, inst));
  },
  apply: (draft, unit) => (isMerge(draft.ir.op(unit.inst)) ? constructs : effects).apply(draft, unit),
  finish: constructs.finish,
};
