import { hasUnknownCapability } from '../../ir/capabilities';
import type { Id } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { dataTypesOf, isStorageOnlyType, typesHolding } from '../../ir/types';
import { Op } from '../../spirv/generated/enums';
import { opName } from '../../spirv/grammar';
import { describeType } from '../utils/describe';
import { isConstant, isCoreOp } from '../utils/rules';
import type { Verification } from '../utils/verification';

const ALLOWED_USERS: ReadonlySet<Op> = new Set([Op.Store, Op.CopyObject, Op.FConvert, Op.UConvert, Op.SConvert]);

/** With only the storage capabilities, 8- and 16-bit values may be loaded, stored and converted, and no more. */
export function checkStorageOnlyTypes(check: Verification): void {
  const { ir } = check;
  if (hasUnknownCapability(ir) || !check.isShader || hasAmdSmallTypes(check)) return;
  const limited = typesHolding(ir, dataTypesOf(ir), (type) => isStorageOnlyNumber(ir, type));
  if (limited.size === 0) return;
  for (const inst of check.instructions) {
    const op = ir.op(inst);
    if (!limited.has(ir.type(inst)) || op === Op.Function) continue;
    const subject = `without Int8, Int16 or Float16, a value of type ${describeType(ir, ir.type(inst))}`;
    if (isConstant(op) || op === Op.Undef) check.report(inst, `${subject} cannot be an ${opName(op)}`);
    const misuse = ir.users(ir.id(inst)).find((user) => isCoreOp(ir.op(user)) && !ALLOWED_USERS.has(ir.op(user)));
    if (misuse) check.report(misuse, `${subject} may only be stored or converted`);
  }
}

/** The AMD extensions for small types are older than the capabilities. */
export function hasAmdSmallTypes({ extensions }: Verification): boolean {
  return [...extensions].some((name) => name.startsWith('SPV_AMD_gpu_shader'));
}

export function isStorageOnlyNumber(ir: Module, type: Id): boolean {
  const isPlain = ir.opOf(type) === Op.TypeInt || (ir.opOf(type) === Op.TypeFloat && ir.argCount(ir.def(type)) === 1);
  return isPlain && isStorageOnlyType(ir, type);
}
