import type { ModuleFlow } from '../../../analysis/flow/module-flow';
import type { Usages } from '../../../analysis/flow/usage';
import type { EntryAnalysis } from '../../../analysis/uniformity/entry-analysis';
import { workgroupOf } from '../../../analysis/workgroup';
import { DESCRIPTOR_STORAGE } from '../../../exec/shader/places';
import { decorationValue, hasDecoration, memberDecorationsOf } from '../../../ir/decorations';
import type { Id, Inst } from '../../../ir/handles';
import { imageTypeOf, isStorageImage } from '../../../ir/image-types';
import type { Module } from '../../../ir/module';
import { Section } from '../../../ir/sections';
import { alignUp } from '../../../ir/types';
import { dataTypeOf, storageOf, withoutArrays } from '../../../semantics/pointers';
import { Decoration, Op, StorageClass } from '../../../spirv/generated/enums';
import { isSpecConstant } from '../../../spirv/opcodes';
import { formatNumber } from '../../../spirv/text/numbers';
import type {
  Access,
  Descriptor,
  DescriptorKind,
  ShaderInterface,
  SpecConstant,
  StageVariable,
} from '../model/interface-types';
import type { Places } from '../places/places';
import { layoutsOf } from './layouts';
import { describeStageVariable } from './stage-variables';
import { typeName, unwrapArrays } from './type-names';

export function isDescriptor(ir: Module, variable: Id): boolean {
  if (!DESCRIPTOR_STORAGE.includes(storageOf(ir, variable))) return false;
  return hasDecoration(ir, variable, Decoration.Binding) || descriptorKindOf(ir, variable) !== 'other';
}

export function sharedVariablesOf({ ir, variables }: ModuleFlow, usages: Usages): Id[] {
  return variables.filter(
    (variable) => storageOf(ir, variable) === StorageClass.Workgroup && usages.of(variable).isUsed,
  );
}

/** Blocks with an explicit layout all start at the same address. */
export function sharedBytesOf(ir: Module, shared: readonly Id[]): number {
  return shared.reduce<number>((end, variable) => {
    const type = dataTypeOf(ir, variable);
    const { size, alignment } = layoutsOf(ir).of(type);
    return hasDecoration(ir, type, Decoration.Block) ? Math.max(end, size) : alignUp(end, alignment) + size;
  }, 0);
}

export function interfaceOf({ module, entry, usages }: EntryAnalysis, places: Places): ShaderInterface {
  const { ir, variables } = module;
  const layouts = layoutsOf(ir);
  const named = (variable: Id): Pick<Descriptor, 'place' | 'name'> => ({
    place: places.of(ir.def(variable)),
    name: places.variableName(variable),
  });
  const stageVariables = (storage: StorageClass): StageVariable[] =>
    [...new Set(entry.interface)]
      .filter((variable) => storageOf(ir, variable) === storage)
      .flatMap((variable) => describeStageVariable(places, entry.model, variable, usages.of(variable)))
      .sort((a, b) => orLast(a.location) - orLast(b.location) || (a.index ?? 0) - (b.index ?? 0));
  const describe = (variable: Id): Descriptor => {
    const type = dataTypeOf(ir, variable);
    const { element, lengths } = unwrapArrays(ir, type);
    const { isUsed, isRead, isWritten, parts } = usages.of(variable);
    const [canRead, canWrite] = permissionsOf(ir, variable);
    return {
      ...named(variable),
      set: decorationValue(ir, variable, Decoration.DescriptorSet),
      binding: decorationValue(ir, variable, Decoration.Binding),
      inputAttachmentIndex: decorationValue(ir, variable, Decoration.InputAttachmentIndex),
      kind: descriptorKindOf(ir, variable),
      type: typeName(ir, type),
      count: lengths.reduce((product, length) => product * length, 1),
      declaredAccess: accessOf(canRead, canWrite),
      access: accessOf(isRead && canRead, isWritten && canWrite),
      isUsed,
      layout: ir.opOf(element) === Op.TypeStruct ? layouts.blockLayout(element, parts) : undefined,
    };
  };
  const shared = sharedVariablesOf(module, usages);
  return {
    inputs: stageVariables(StorageClass.Input),
    outputs: stageVariables(StorageClass.Output),
    descriptors: variables
      .filter((variable) => isDescriptor(ir, variable))
      .map(describe)
      .sort((a, b) => orLast(a.set) - orLast(b.set) || orLast(a.binding) - orLast(b.binding)),
    pushConstants: variables
      .filter(
        (variable) =>
          storageOf(ir, variable) === StorageClass.PushConstant && ir.opOf(dataTypeOf(ir, variable)) === Op.TypeStruct,
      )
      .map((variable) => {
        const { isUsed, parts } = usages.of(variable);
        return { ...named(variable), isUsed, layout: layouts.blockLayout(dataTypeOf(ir, variable), parts) };
      }),
    specConstants: specConstantsOf(places),
    workgroup: workgroupOf(ir, entry.func, entry.model),
    sharedVariables: shared.map((variable) => {
      const type = dataTypeOf(ir, variable);
      return { ...named(variable), type: typeName(ir, type), bytes: layouts.of(type).size };
    }),
    sharedBytes: sharedBytesOf(ir, shared),
  };
}

function orLast(number: number | undefined): number {
  return number ?? 2 ** 32;
}

function accessOf(reads: boolean, writes: boolean): Access {
  return reads ? (writes ? 'read-write' : 'read') : writes ? 'write' : 'none';
}

export function descriptorKindOf(ir: Module, variable: Id): DescriptorKind {
  const element = withoutArrays(ir, dataTypeOf(ir, variable));
  const storage = storageOf(ir, variable);
  if (storage === StorageClass.AtomicCounter) return 'atomic-counter';
  if (storage === StorageClass.StorageBuffer || hasDecoration(ir, element, Decoration.BufferBlock))
    return 'storage-buffer';
  if (storage === StorageClass.Uniform) return 'uniform-buffer';
  const image = imageTypeOf(ir, element);
  if (image) {
    if (image.dim === 'SubpassData') return 'input-attachment';
    if (image.dim === 'Buffer') return isStorageImage(image) ? 'storage-texel-buffer' : 'uniform-texel-buffer';
    if (ir.opOf(element) === Op.TypeSampledImage) return 'combined-image-sampler';
    return isStorageImage(image) ? 'storage-image' : 'sampled-image';
  }
  const op = ir.opOf(element);
  if (op === Op.TypeAccelerationStructureKHR) return 'acceleration-structure';
  return op === Op.TypeSampler ? 'sampler' : op === Op.TypeTensorARM ? 'tensor' : 'other';
}

function permissionsOf(ir: Module, variable: Id): [canRead: boolean, canWrite: boolean] {
  if (!/^(storage|tensor|atomic)/.test(descriptorKindOf(ir, variable))) return [true, false];
  const element = withoutArrays(ir, dataTypeOf(ir, variable));
  const members = memberDecorationsOf(ir, element);
  const has = (wanted: Decoration): boolean => {
    const marked = new Set(members.filter(({ decoration }) => decoration === wanted).map(({ member }) => member));
    return hasDecoration(ir, variable, wanted) || (marked.size > 0 && marked.size === ir.argCount(ir.def(element)));
  };
  return [!has(Decoration.NonReadable), !has(Decoration.NonWritable)];
}

export function specConstantsOf(places: Places): SpecConstant[] {
  return places.ir.section(Section.Globals).flatMap((inst) => describeSpecConstant(places, inst) ?? []);
}

function describeSpecConstant(places: Places, inst: Inst): SpecConstant | undefined {
  const { ir } = places;
  const id = ir.id(inst);
  const specId = isSpecConstant(ir.op(inst)) ? decorationValue(ir, id, Decoration.SpecId) : undefined;
  if (specId === undefined) return undefined;
  const type = ir.def(ir.type(inst));
  const kind = ir.op(type) === Op.TypeFloat ? 'float' : ir.literal(type, 1) ? 'signed' : 'unsigned';
  const defaultValue =
    ir.op(inst) === Op.SpecConstant
      ? (formatNumber(ir.args(inst), 0, ir.argCount(inst), { kind, width: ir.literal(type, 0) }) ?? '')
      : String(ir.op(inst) === Op.SpecConstantTrue);
  const place = places.of(inst);
  return {
    place,
    name: place.name ?? `%${id}`,
    specId,
    type: typeName(ir, ir.type(inst)),
    defaultValue,
    isUsed: ir.isUsed(id),
  };
}
