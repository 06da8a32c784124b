import { NO_INST, type Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { Effect, effectOf } from '../../semantics/effects';
import { Op } from '../../spirv/generated/enums';
import { isMerge } from '../../spirv/opcodes';

/** Whether a run that passes the instruction gives it a position. */
export function isExecutable(ir: Module, inst: Inst): boolean {
  const op = ir.op(inst);
  if (!ir.blockOf(inst)) return op === Op.FunctionParameter;
  return op !== Op.Nop && !isMerge(op) && effectOf(ir, inst) !== Effect.Debug;
}

/** The instruction itself or the next of its function that is executable, or NO_INST. */
export function nextExecutable(ir: Module, inst: Inst): Inst {
  const func = ir.functionOf(inst);
  if (!func) return NO_INST;
  if (ir.op(inst) === Op.Function) return ir.def(ir.entryBlock(func));
  for (let at = inst; ir.functionOf(at) === func; at = ir.next(at)) if (isExecutable(ir, at)) return at;
  return NO_INST;
}
