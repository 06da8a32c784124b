import { integerValue } from '../../ir/constants';
import type { Id } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { shuffledFrom } from '../../ir/shuffles';
import { keepsComponentsApart } from '../../semantics/codes';
import { Op } from '../../spirv/generated/enums';
import type { Part, Shapes } from './shapes';
import { Link, linkAll, linkCopy, linkExtract, linkInsert, linkLanewise, linkPart, type Value } from './values';

/** Links an instruction that touches no cell to its operands. */
export function linkOperands(ir: Module, shapes: Shapes, value: Value, valueOf: (id: Id) => Value): void {
  const { inst, type } = value;
  const operand = (index: number): Value => valueOf(ir.arg(inst, index));
  const component = (vector: Id, index: number): Part =>
    shapes.descend(shapes.whole(vector), integerValue(ir, ir.arg(inst, index)));
  switch (ir.op(inst)) {
    case Op.CopyObject:
    case Op.CopyLogical:
      return linkCopy(operand(0), value);
    case Op.CompositeExtract:
      return linkExtract(operand(0), shapes.atPath(operand(0).type, ir.args(inst, 1)), value);
    case Op.CompositeInsert:
      return linkInsert(operand(1), shapes.atPath(type, ir.args(inst, 2)), operand(0), value);
    case Op.VectorExtractDynamic:
      linkAll(operand(1), value);
      return linkExtract(operand(0), component(operand(0).type, 1), value);
    case Op.VectorInsertDynamic:
      linkAll(operand(2), value);
      return linkInsert(operand(0), component(type, 2), operand(1), value);
    case Op.CompositeConstruct:
      return linkConstituents(ir, shapes, value, ir.args(inst).map(valueOf));
    case Op.VectorShuffle:
      return linkShuffle(ir, value, valueOf);
    case Op.Select:
      if (operand(0).lanes === value.lanes) linkLanewise(operand(0), value, false);
      else linkAll(operand(0), value);
      linkLanewise(operand(1), value, true);
      linkLanewise(operand(2), value, true);
      return;
    default: {
      const isLanewise = value.lanes > 1n && keepsComponentsApart(ir, inst);
      for (let i = 0, count = ir.argCount(inst); i < count; i++) {
        if (!ir.isIdArg(inst, i) || !ir.typeOf(ir.arg(inst, i))) continue;
        const from = operand(i);
        if (isLanewise && from.lanes === value.lanes) linkLanewise(from, value, false);
        else linkAll(from, value);
      }
    }
  }
}

function linkConstituents(ir: Module, shapes: Shapes, value: Value, parts: readonly Value[]): void {
  const whole = shapes.whole(value.type);
  let offset = 0;
  parts.forEach((part, index) => {
    if (ir.opOf(value.type) === Op.TypeVector) new Link(part, value, part.lanes, 0n, offset, true);
    else linkPart(part, shapes.descend(whole, index), value);
    offset += shapes.laneCount(part.type);
  });
}

function linkShuffle(ir: Module, value: Value, valueOf: (id: Id) => Value): void {
  for (let lane = 0; lane < ir.argCount(value.inst) - 2; lane++) {
    const pick = shuffledFrom(ir, value.inst, lane);
    if (pick) new Link(valueOf(pick.source), value, 1n << BigInt(pick.index), 0n, lane - pick.index, true);
  }
}
