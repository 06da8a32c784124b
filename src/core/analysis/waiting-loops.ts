import type { Func, Inst } from '../ir/handles';
import type { Module } from '../ir/module';
import { writeTargetOf } from '../semantics/pointers';
import { Op } from '../spirv/generated/enums';
import { isTerminator } from '../spirv/opcodes';
import { cfgOf } from './cfg';
import { constructsOf } from './constructs';

/**
 * The merge instructions of the loops that may be waiting for another invocation: those around one of `polls` whose
 * value can reach a branch. Such a loop orders what follows it, even if it computes nothing.
 */
export function waitingLoopsOf(ir: Module, func: Func, polls: readonly Inst[]): Inst[] {
  const cfg = cfgOf(ir, func);
  const constructs = constructsOf(ir, cfg);
  let steering: Set<Inst> | undefined;
  return polls.flatMap((poll) => {
    const loop = constructs.innermost(cfg.node(ir.blockOf(poll)))?.loop;
    return loop && (steering ??= steeringOf(ir, func)).has(poll) ? [ir.mergeInst(cfg.blocks[loop.header])] : [];
  });
}

/** What goes into memory or into a call is taken to come out at a branch. */
function steeringOf(ir: Module, func: Func): Set<Inst> {
  const steers = (inst: Inst): boolean =>
    isTerminator(ir.op(inst)) || ir.op(inst) === Op.FunctionCall || writeTargetOf(ir, inst) !== 0;
  const found = new Set(ir.functionInstructions(func).filter(steers));
  for (const inst of found) for (const operand of ir.idArgs(inst)) found.add(ir.def(operand));
  return found;
}
