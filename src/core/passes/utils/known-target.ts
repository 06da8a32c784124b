import { booleanValue, literalBits } from '../../ir/constants';
import { NO_ID, type Block, type Id, type Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { bitWidthOf } from '../../ir/types';
import { Op } from '../../spirv/generated/enums';

/** Where a conditional branch or a switch goes for a condition, or for the bits of a selector. */
export function targetFor(ir: Module, terminator: Inst, value: boolean | bigint): Block {
  if (typeof value === 'boolean') return ir.arg(terminator, value ? 1 : 2);
  const width = bitWidthOf(ir, ir.typeOf(ir.arg(terminator, 0)));
  const words = Math.ceil(width / 32);
  for (let at = 2; at < ir.argCount(terminator); at += words + 1) {
    if (literalBits(ir, terminator, at, width) === value) return ir.arg(terminator, at + words);
  }
  return ir.arg(terminator, 1);
}

/** The only block that a conditional branch or a switch can go to; NO_ID if there are several, or it is neither. */
export function knownTargetOf(ir: Module, terminator: Inst): Block {
  const op = ir.op(terminator);
  if (op !== Op.BranchConditional && op !== Op.Switch) return NO_ID;
  const value = constantChoice(ir, ir.arg(terminator, 0));
  if (value !== undefined) return targetFor(ir, terminator, value);
  if (op === Op.BranchConditional)
    return ir.arg(terminator, 1) === ir.arg(terminator, 2) ? ir.arg(terminator, 1) : NO_ID;
  const [, first, ...others] = ir.idArgs(terminator);
  return others.every((target) => target === first) ? first : NO_ID;
}

function constantChoice(ir: Module, id: Id): boolean | bigint | undefined {
  const def = ir.def(id);
  switch (ir.op(def)) {
    case Op.LogicalNot: {
      const negated = booleanValue(ir, ir.arg(def, 0));
      return negated === undefined ? undefined : !negated;
    }
    case Op.Constant:
      return literalBits(ir, def, 0, bitWidthOf(ir, ir.type(def)));
    case Op.ConstantNull:
      return booleanValue(ir, id) ?? 0n;
    default:
      return booleanValue(ir, id);
  }
}
