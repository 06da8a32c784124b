import { componentOf, DataTypes } from '../../../core/exec/shader/types';
import { NO_ID, type Id, type Inst } from '../../../core/ir/handles';
import type { Module } from '../../../core/ir/module';
import { Domain } from '../../../core/semantics/values/values';
import type { Stage } from '../../../core/session/stage';
import { Op } from '../../../core/spirv/generated/enums';
import { isVariable } from '../../../core/spirv/opcodes';
import type { PicturedValue } from './models';

/** For an instruction without a result, the operand that it hands on or decides by. */
const OPERANDS: ReadonlyMap<Op, number> = new Map([
  [Op.Store, 1],
  [Op.ImageWrite, 2],
  [Op.ReturnValue, 0],
  [Op.BranchConditional, 0],
  [Op.Switch, 0],
]);

/** A variable that is written once stands for what it is given, as it does in the source. */
function onlyStoreTo(ir: Module, variable: Id): Inst | undefined {
  const isRead = (user: Inst): boolean =>
    ir.op(user) === Op.Load ||
    ir.op(user) === Op.EntryPoint ||
    (ir.op(user) === Op.AccessChain && ir.users(ir.id(user)).every((next) => ir.op(next) === Op.Load));
  const others = ir.users(variable).filter((user) => !isRead(user));
  return others.length === 1 && ir.op(others[0]) === Op.Store ? others[0] : undefined;
}

/** The value that a selected instruction stands for, or why it has no picture. */
export function valueAt(stage: Stage, uid: number): PicturedValue | string {
  const { ir } = stage;
  const selected = stage.inst(uid);
  if (!selected) return 'the selection is not in the module here';
  const inst = isVariable(ir.op(selected)) ? onlyStoreTo(ir, ir.id(selected)) : selected;
  if (!inst) return `${stage.name(ir.id(selected))} is a variable: select one of its loads or stores`;
  const id = OPERANDS.has(ir.op(inst)) ? ir.arg(inst, OPERANDS.get(ir.op(inst))!) : ir.id(inst);
  const typeId = ir.def(id) && ir.opOf(id) !== Op.Function ? ir.typeOf(id) : NO_ID;
  if (!typeId) return 'the selection computes no value';
  const type = new DataTypes(ir, () => undefined).of(typeId);
  if (type.domain === Domain.None || type.depth > 1) return `${stage.name(id)} is no number, boolean or vector`;
  if (!ir.functionOf(ir.def(id))) return `${stage.name(id)} is a constant`;
  const target = ir.op(inst) === Op.Store && isVariable(ir.opOf(ir.arg(inst, 0))) ? ir.arg(inst, 0) : id;
  return {
    uid: ir.def(id),
    name: stage.name(target),
    type: componentOf(type).name!,
    components: Math.min(type.scalars, 4),
  };
}
