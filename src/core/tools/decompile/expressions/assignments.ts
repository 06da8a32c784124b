// The instructions that GLSL has only as assignments.
import { NO_ID, type Id, type Inst } from '../../../ir/handles';
import type { Module } from '../../../ir/module';
import { SetKind } from '../../../ir/extended-sets';
import { Glsl, Op } from '../../../spirv/generated/enums';
import { nearRootOf } from '../module/behaviour';
import type { Context } from '../module/context';
import { call, type Code } from '../text/code';
import { indexed } from '../text/syntax';
import { partAt, partOf } from './composites';
import { isPlainAccess, read, write, type Assignment } from './memory';
import type { Operation } from './operation';

/** The composite that an insertion starts from, or NO_ID. */
export function baseOfInsert(ir: Module, inst: Inst): Id {
  const op = ir.op(inst);
  return op === Op.CompositeInsert ? ir.arg(inst, 1) : op === Op.VectorInsertDynamic ? ir.arg(inst, 0) : NO_ID;
}

/** What an insertion assigns, once `target` holds its base. */
export function insertion(it: Operation, target: Code): Assignment {
  if (it.op === Op.VectorInsertDynamic) return [indexed(target, it.amount(2)), it.value(1)];
  return [partAt(it.cx, target, it.type, it.literals(2)), it.value(0)];
}

/** The function of GLSL that gives one member of an instruction's result, and takes the other as `out`. */
function functionOfPair(cx: Context, inst: Inst): string | undefined {
  const { ir } = cx;
  const op = ir.op(inst);
  if (op !== Op.ExtInst && (op < Op.IAddCarry || op > Op.SMulExtended)) return undefined;
  const { members } = cx.type(ir.type(inst));
  if (members.length !== 2) return undefined;
  const { scalar, width } = members[1];
  if (op === Op.ExtInst) {
    const which: Glsl | undefined = ir.setKind(inst) === SetKind.Glsl ? ir.literal(inst, 1) : undefined;
    return which === Glsl.ModfStruct ? 'modf' : which === Glsl.FrexpStruct && scalar === 'int' ? 'frexp' : undefined;
  }
  if (width !== 32 || scalar !== (op === Op.SMulExtended ? 'int' : 'uint')) return undefined;
  return ['uaddCarry', 'usubBorrow', 'umulExtended', 'imulExtended'][op - Op.IAddCarry];
}

/** Whether the result needs a variable to be assigned to, and so is no expression. */
export function isAssigned(cx: Context, inst: Inst): boolean {
  return baseOfInsert(cx.ir, inst) !== NO_ID || functionOfPair(cx, inst) !== undefined;
}

/** For an instruction that `isAssigned` and is no insertion: an assignment, or a call alone. */
export function pairInto(it: Operation, target: Code): Assignment | Code {
  const name = functionOfPair(it.cx, it.inst)!;
  const [first, second] = [0, 1].map((index) => partOf(it.cx, target, it.type, index));
  return name.endsWith('Extended')
    ? call(name, [...it.values(), second, first])
    : [first, call(name, [...it.values(), second])];
}

/** What a store or a copy assigns. Undefined if its operands say more than the declaration of its memory. */
export function storeAssignments(it: Operation): Assignment[] | undefined {
  const { cx, ir } = it;
  const isCopy = it.op === Op.CopyMemory;
  if (!isPlainAccess(it, 2) || (isCopy && it.count > 4)) return undefined;
  const type = cx.pointeeOf(it.id(0));
  const value = isCopy ? read(cx, it.place(1), type, nearRootOf(ir, it.id(1))) : it.value(1);
  const place = it.place(0);
  return place.view ? write(cx, place, value, type, nearRootOf(ir, it.id(0))) : [[place, value]];
}
