import { Version } from '../../../spirv/binary';
import { Capability, Decoration, Op, StorageClass } from '../../../spirv/generated/enums';
import { hasDecoration, memberDecorationsOf } from '../../decorations';
import type { Id } from '../../handles';
import { Section } from '../../sections';
import { pointeeOf } from '../../types';
import { storageName } from '../describe';
import type { Verification } from '../verification';
import { isArray, isBlock, withoutArrays } from './data';

/** In Vulkan, memory that the driver lays out has no type that is laid out explicitly. */
export function checkImplicitLayouts(check: Verification): void {
  const { ir } = check;
  const implicit = ir.version > (Version.V1_4 as number) ? [StorageClass.Function, StorageClass.Private] : [];
  const hasWorkgroupBlocks = check.has(Capability.WorkgroupMemoryExplicitLayoutKHR);
  const explicit = new Set<Id>();
  for (const inst of ir.section(Section.Globals)) {
    const type = ir.id(inst);
    const isExplicit =
      ir.op(inst) === Op.TypeStruct
        ? ir.args(inst).some((member) => explicit.has(member)) ||
          memberDecorationsOf(ir, type).some(({ decoration }) => decoration === Decoration.Offset)
        : isArray(ir, type) && (explicit.has(ir.arg(inst, 0)) || hasDecoration(ir, type, Decoration.ArrayStride));
    if (isExplicit) explicit.add(type);
  }
  for (const inst of check.instructions) {
    if (ir.op(inst) !== Op.Variable) continue;
    const storage: StorageClass = ir.literal(inst, 0);
    const type = pointeeOf(ir, ir.type(inst));
    if (!explicit.has(type)) continue;
    if (storage === StorageClass.Workgroup ? !hasWorkgroupBlocks || !isBlock(ir, withoutArrays(ir, type)) : implicit.includes(storage))
      check.report(inst, `in Vulkan, ${storageName(storage)} storage cannot hold %${type}, which has an Offset or an ArrayStride`);
  }
}
