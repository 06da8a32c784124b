import { hasDecoration, isBlock, memberDecorationsOf } from '../../ir/decorations';
import type { Inst } from '../../ir/handles';
import { dataTypesOf, pointeeOf, typesHolding } from '../../ir/types';
import { withoutArrays } from '../../semantics/pointers';
import { Version } from '../../spirv/binary';
import { Capability, Decoration, StorageClass } from '../../spirv/generated/enums';
import { storageName } from '../utils/describe';
import type { Verification } from '../utils/verification';

/** In Vulkan, memory that the driver lays out has no type that is laid out explicitly. */
export function checkImplicitLayouts(check: Verification, variables: readonly Inst[]): void {
  const { ir } = check;
  const implicit = ir.version > (Version.V1_4 as number) ? [StorageClass.Function, StorageClass.Private] : [];
  const hasWorkgroupBlocks = check.has(Capability.WorkgroupMemoryExplicitLayoutKHR);
  const explicit = typesHolding(
    ir,
    dataTypesOf(ir),
    (type) =>
      hasDecoration(ir, type, Decoration.ArrayStride) ||
      memberDecorationsOf(ir, type).some(({ decoration }) => decoration === Decoration.Offset),
  );
  for (const inst of variables) {
    const storage: StorageClass = ir.literal(inst, 0);
    const type = pointeeOf(ir, ir.type(inst));
    if (!explicit.has(type)) continue;
    if (
      storage === StorageClass.Workgroup
        ? !hasWorkgroupBlocks || !isBlock(ir, withoutArrays(ir, type))
        : implicit.includes(storage)
    )
      check.report(
        inst,
        `in Vulkan, ${storageName(storage)} storage cannot hold %${type}, which has an Offset or an ArrayStride`,
      );
  }
}
