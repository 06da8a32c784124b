import { Op } from '../../spirv/generated/enums';
import { opName } from '../../spirv/grammar';
import { hasUnknownCapability } from '../../ir/capabilities';
import type { Id } from '../../ir/handles';
import { Section } from '../../ir/sections';
import { isStorageOnlyType } from '../../ir/types';
import { describeType } from '../utils/describe';
import { isConstant, isCoreOp, isTypeDeclaration } from '../utils/rules';
import type { Verification } from '../utils/verification';

const ALLOWED_USERS: ReadonlySet<Op> = new Set([Op.Store, Op.CopyObject, Op.FConvert, Op.UConvert, Op.SConvert]);

/** With only the storage capabilities, 8- and 16-bit values may be loaded, stored and converted, and no more. */
export function checkStorageOnlyTypes(check: Verification): void {
  const { ir } = check;
  if (hasUnknownCapability(ir)) return;
  const limited = check.isShader ? storageOnlyTypes(check) : new Set<Id>();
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

function storageOnlyTypes(check: Verification): Set<Id> {
  const { ir } = check;
  const limited = new Set<Id>();
  if (hasAmdSmallTypes(check)) return limited;
  for (const inst of ir.section(Section.Globals)) {
    const op = ir.op(inst);
    if (
      !isTypeDeclaration(op) ||
      !isCoreOp(op) ||
      op === Op.TypePointer ||
      op === Op.TypeFunction ||
      op === Op.TypeImage
    )
      continue;
    const isPlainNumber = op === Op.TypeInt || (op === Op.TypeFloat && ir.argCount(inst) === 1);
    if (isPlainNumber ? isStorageOnlyType(ir, ir.id(inst)) : ir.idArgs(inst).some((part) => limited.has(part)))
      limited.add(ir.id(inst));
  }
  return limited;
}
