import { mayHaveCapability } from '../../ir/capabilities';
import { hasDecoration, memberDecorationsOf } from '../../ir/decorations';
import { linkageOf } from '../../ir/entry-points';
import type { Id } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { containsType, pointeeOf } from '../../ir/types';
import { isArrayType, storageOf, withoutArrays } from '../../semantics/pointers';
import { Capability, Decoration, Op, StorageClass } from '../../spirv/generated/enums';
import type { Rule } from '../../ir/journal';

function obstacle(name: string, cause: string): Rule {
  return { name, reason: `Nothing here reads member {#2} of {0}, but ${cause}.` };
}

const STAGE_INTERFACE = obstacle('stage-interface', 'the neighbouring stage must match {1}');
export const BUILT_IN_BLOCK = obstacle('built-in-block', '{1} is a block of built-ins, which the pipeline defines');
const SHARED_MEMORY = obstacle('shared-memory', 'other code sees the memory of {1} and relies on its layout');
const IMPLICIT_LAYOUT = obstacle('implicit-layout', '{1} lacks offsets or strides, so other data would move');
export const PHYSICAL_POINTER = obstacle('physical-pointer', '{1} holds an address, which can reach any byte');
export const LINKED = obstacle('linked', 'another module links to {1}');
export const WHOLE_WRITE = obstacle('whole-write', '{1} writes every member to memory that others can read');
export const VOLATILE_ACCESS = obstacle(
  'volatile-access',
  '{1} touches every member, and is volatile or takes part in synchronization',
);
export const OPAQUE_USE = obstacle('opaque-use', '{1} may depend on the whole type');
export const LOOK_ALIKE = obstacle('look-alike', '{1} copies between this type and one that needs the member');
export const LAST_MEMBER = obstacle('last-member', 'an empty struct has no size, and many shading languages forbid it');

/** Whether only this module's code can read what a pointer leads to, and only by its type. */
export function isOwnMemory(ir: Module, pointer: Id): boolean {
  const storage = storageOf(ir, pointer);
  // With explicit layout, workgroup blocks overlay each other.
  if (storage === StorageClass.Workgroup) return !mayHaveCapability(ir, Capability.WorkgroupMemoryExplicitLayoutKHR);
  return storage === StorageClass.Function || storage === StorageClass.Private;
}

/** Why every type in an OpVariable must stay as it is, if it must. */
export function obstacleOfVariable(ir: Module, variable: Id): Rule | undefined {
  if (linkageOf(ir, variable) !== undefined) return LINKED;
  if (isOwnMemory(ir, variable)) return undefined;
  switch (storageOf(ir, variable)) {
    case StorageClass.Input:
    case StorageClass.Output:
      return STAGE_INTERFACE;
    case StorageClass.Uniform:
    case StorageClass.PushConstant:
    case StorageClass.ShaderRecordBufferKHR: {
      const block = withoutArrays(ir, pointeeOf(ir, ir.typeOf(variable)));
      // Storage buffers stay whole: as structured buffers in other languages, they cannot state offsets.
      if (hasDecoration(ir, block, Decoration.BufferBlock)) return SHARED_MEMORY;
      return containsType(ir, block, (type) => lacksLayout(ir, type)) ? IMPLICIT_LAYOUT : undefined;
    }
    default:
      return SHARED_MEMORY;
  }
}

function lacksLayout(ir: Module, type: Id): boolean {
  if (ir.opOf(type) === Op.TypeStruct) {
    const offsets = memberDecorationsOf(ir, type).filter(({ decoration }) => decoration === Decoration.Offset);
    return new Set(offsets.map(({ member }) => member)).size < ir.argCount(ir.def(type));
  }
  // Only a struct can change its size, and with it the stride that an array is given by default.
  const holdsStructs = isArrayType(ir, type) && ir.opOf(withoutArrays(ir, type)) === Op.TypeStruct;
  return holdsStructs && !hasDecoration(ir, type, Decoration.ArrayStride);
}
