import { isBlock } from '../../ir/decorations';
import type { Id, Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { Section } from '../../ir/sections';
import { elementTypeOf, isStorageOnlyType, pointeeOf } from '../../ir/types';
import { Capability, Kind, Op, StorageClass } from '../../spirv/generated/enums';
import { enumerantName } from '../../spirv/grammar';
import { storageName } from '../utils/describe';
import type { Verification } from '../utils/verification';
import { hasAmdSmallTypes } from '../well-formed/storage-only';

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

/** The types that pass a test, and those that hold such a type by value. */
export function typesHolding(ir: Module, types: readonly Id[], test: (type: Id) => boolean): Set<Id> {
  const found = new Set<Id>();
  for (const type of types)
    if (test(type) || (found.size > 0 && partsOf(ir, type).some((part) => found.has(part)))) found.add(type);
  return found;
}

function partsOf(ir: Module, type: Id): Id[] {
  return ir.opOf(type) === Op.TypeStruct ? ir.args(ir.def(type)) : [elementTypeOf(ir, type, 0)];
}

/** The numbers, booleans and composites, each after its parts. */
export function dataTypesOf(ir: Module): Id[] {
  return ir
    .section(Section.Globals)
    .filter((inst) => ir.op(inst) >= Op.TypeBool && ir.op(inst) <= Op.TypeStruct)
    .map((inst) => ir.id(inst));
}

/** What a block or a storage class may not hold, at any depth. */
export function checkHeldTypes(check: Verification, variables: readonly Inst[]): void {
  const { ir } = check;
  const types = dataTypesOf(ir);
  const blocks = typesHolding(ir, types, (type) => ir.opOf(type) === Op.TypeStruct && isBlock(ir, type));
  for (const type of blocks) {
    if (isBlock(ir, type) && partsOf(ir, type).some((part) => blocks.has(part)))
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
      (type) => isPlainNumber(ir, type) && ir.literal(ir.def(type), 0) === width && isStorageOnlyType(ir, type),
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

function isPlainNumber(ir: Module, type: Id): boolean {
  return ir.opOf(type) === Op.TypeInt || (ir.opOf(type) === Op.TypeFloat && ir.argCount(ir.def(type)) === 1);
}
