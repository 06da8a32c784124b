import { hasDecoration, isBlock, memberDecorationsOf } from '../../ir/decorations';
import type { Id, Inst } from '../../ir/handles';
import { dataTypesOf, partTypesOf, pointeeOf, typesHolding } from '../../ir/types';
import { withoutArrays } from '../../semantics/pointers';
import { Version } from '../../spirv/binary';
import { Capability, Decoration, Kind, Op, StorageClass } from '../../spirv/generated/enums';
import { enumerantName } from '../../spirv/grammar';
import { storageName } from '../utils/describe';
import type { Verification } from '../utils/verification';
import { hasAmdSmallTypes, isStorageOnlyNumber } from '../well-formed/storage-only';

const BUFFERS: readonly StorageClass[] = [StorageClass.Uniform, StorageClass.StorageBuffer, StorageClass.PushConstant];

/** By width, what lets each storage class hold numbers that the module cannot compute with. */
const SMALL_STORAGE: readonly (readonly [width: number, ReadonlyMap<StorageClass, Capability>])[] = [
  [
    8,
    new Map([
      [StorageClass.StorageBuffer, Capability.StorageBuffer8BitAccess],
      [StorageClass.Uniform, Capability.StorageBuffer8BitAccess],
      [StorageClass.PushConstant, Capability.StoragePushConstant8],
      [StorageClass.Workgroup, Capability.WorkgroupMemoryExplicitLayout8BitAccessKHR],
    ]),
  ],
  [
    16,
    new Map([
      [StorageClass.StorageBuffer, Capability.StorageBuffer16BitAccess],
      [StorageClass.Uniform, Capability.StorageBuffer16BitAccess],
      [StorageClass.PushConstant, Capability.StoragePushConstant16],
      [StorageClass.Workgroup, Capability.WorkgroupMemoryExplicitLayout16BitAccessKHR],
      [StorageClass.Input, Capability.StorageInputOutput16],
      [StorageClass.Output, Capability.StorageInputOutput16],
    ]),
  ],
];

/** What a block or a storage class may not hold, at any depth. */
export function checkHeldTypes(check: Verification, variables: readonly Inst[]): void {
  const { ir } = check;
  const types = dataTypesOf(ir);
  const blocks = typesHolding(ir, types, (type) => ir.opOf(type) === Op.TypeStruct && isBlock(ir, type));
  for (const type of blocks) {
    if (isBlock(ir, type) && partTypesOf(ir, type).some((part) => blocks.has(part)))
      check.report(ir.def(type), `the block %${type} holds another block`);
  }
  const forbid = (test: (type: Id) => boolean, faultOf: (storage: StorageClass) => string | false): void => {
    const holders = typesHolding(ir, types, test);
    for (const inst of holders.size > 0 ? variables : []) {
      const storage: StorageClass = ir.literal(inst, 0);
      const fault = holders.has(pointeeOf(ir, ir.type(inst))) && faultOf(storage);
      if (fault) check.report(inst, `${storageName(storage)} storage ${fault}`);
    }
  };
  forbid(
    (type) => ir.opOf(type) === Op.TypeBool,
    (storage) => BUFFERS.includes(storage) && 'cannot hold a boolean',
  );
  if (hasAmdSmallTypes(check)) return;
  for (const [width, enablers] of SMALL_STORAGE) {
    forbid(
      (type) => isStorageOnlyNumber(ir, type) && ir.literal(ir.def(type), 0) === width,
      (storage) => {
        const enabler = enablers.get(storage);
        if (enabler === undefined)
          return storage <= StorageClass.StorageBuffer && `cannot hold ${width}-bit numbers that are only for storage`;
        return (
          !check.has(enabler) &&
          `needs the capability ${enumerantName(Kind.Capability, enabler)} to hold ${width}-bit numbers`
        );
      },
    );
  }
}

/** In Vulkan, memory that the driver lays out has no type that is laid out explicitly. */
export function checkImplicitLayouts(check: Verification, variables: readonly Inst[]): void {
  const { ir } = check;
  const implicit = ir.version > (Version.V1_4 as number) ? [StorageClass.Function, StorageClass.Private] : [];
  const hasWorkgroupBlocks = check.has(Capability.WorkgroupMemoryExplicitLayoutKHR);
  const isExplicit = (type: Id): boolean =>
    hasDecoration(ir, type, Decoration.ArrayStride) ||
    memberDecorationsOf(ir, type).some(({ decoration }) => decoration === Decoration.Offset);
  const explicit = typesHolding(ir, dataTypesOf(ir), isExplicit);
  for (const inst of variables) {
    const storage: StorageClass = ir.literal(inst, 0);
    const type = pointeeOf(ir, ir.type(inst));
    if (!explicit.has(type)) continue;
    const isBlockMemory = hasWorkgroupBlocks && isBlock(ir, withoutArrays(ir, type));
    if (storage === StorageClass.Workgroup ? isBlockMemory : !implicit.includes(storage)) continue;
    const fault = `cannot hold %${type}, which has an Offset or an ArrayStride`;
    check.report(inst, `in Vulkan, ${storageName(storage)} storage ${fault}`);
  }
}
