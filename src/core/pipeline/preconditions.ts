import { branchTargets } from '../analysis/cfg';
import { NO_INST, type Id, type Inst } from '../ir/handles';
import type { Module } from '../ir/module';
import { binaryError, HEADER_WORDS } from '../spirv/binary';
import { Op } from '../spirv/generated/enums';
import { opName } from '../spirv/grammar';
import { isMerge, isTerminator } from '../spirv/opcodes';

/** What must hold even without validation: passes find blocks and values by id, and would otherwise go in circles. */
export function requireWalkableModule(ir: Module): void {
  let wordOffset = HEADER_WORDS;
  for (let inst = ir.next(NO_INST); inst; inst = ir.next(inst)) {
    const fault = faultOf(ir, inst);
    if (fault) throw binaryError(wordOffset, `${fault}, so no pass can run`);
    wordOffset += ir.wordCount(inst);
  }
}

function faultOf(ir: Module, inst: Inst): string | undefined {
  const op = ir.op(inst);
  const id = ir.id(inst);
  if (id && ir.def(id) !== inst) return `%${id} is defined twice`;
  if (op === Op.Label) {
    const isEnded = isTerminator(ir.op(ir.terminator(id))) || ir.hasUnknownOpcodes;
    return isEnded ? undefined : `block %${id} has no terminator`;
  }
  return isTerminator(op) || isMerge(op) ? faultOfFlow(ir, inst) : undefined;
}

function faultOfFlow(ir: Module, inst: Inst): string | undefined {
  const op = ir.op(inst);
  if (!ir.blockOf(inst)) return `${opName(op)} is outside any block`;
  if (op === Op.LoopMerge && ir.arg(inst, 0) === ir.arg(inst, 1)) return 'a loop continues at its own merge block';
  const isBlock = (target: Id): boolean =>
    ir.opOf(target) === Op.Label && ir.functionOf(ir.def(target)) === ir.functionOf(inst);
  const stray = (isMerge(op) ? ir.idArgs(inst) : branchTargets(ir, inst)).find((target) => !isBlock(target));
  return stray === undefined ? undefined : `${opName(op)} names %${stray}, which is no block of its function`;
}
