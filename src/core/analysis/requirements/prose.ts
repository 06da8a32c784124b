// What the specifications ask only in words. The grammar has the rest.
import { memoized } from '../../base/maps';
import { hasCapability } from '../../ir/capabilities';
import { integerValue } from '../../ir/constants';
import type { Id, Inst } from '../../ir/handles';
import { imageTypeOf, type ImageType } from '../../ir/image-types';
import type { Module } from '../../ir/module';
import { Section } from '../../ir/sections';
import { bitWidthOf, pointeeOf, storageClassOf, typesHolding } from '../../ir/types';
import { dataTypeOf } from '../../semantics/pointers';
import { Capability as C, Decoration, Kind, Op, Scope, StorageClass } from '../../spirv/generated/enums';
import { OPERAND_KINDS } from '../../spirv/grammar';
import { isVariable } from '../../spirv/opcodes';

/** Each list is of alternatives. */
type Needs = (readonly C[])[];

const BUFFER_CLASSES = [
  StorageClass.StorageBuffer,
  StorageClass.PhysicalStorageBuffer,
  StorageClass.ShaderRecordBufferKHR,
  StorageClass.Uniform,
];

/** What lets some storage classes hold numbers of a width. */
const NARROW_STORAGE: readonly (readonly [C, number, readonly StorageClass[]])[] = [
  [C.StorageBuffer8BitAccess, 8, BUFFER_CLASSES],
  [C.UniformAndStorageBuffer8BitAccess, 8, BUFFER_CLASSES],
  [C.StoragePushConstant8, 8, [StorageClass.PushConstant]],
  [C.StorageBuffer16BitAccess, 16, BUFFER_CLASSES],
  [C.UniformAndStorageBuffer16BitAccess, 16, BUFFER_CLASSES],
  [C.StoragePushConstant16, 16, [StorageClass.PushConstant]],
  [C.StorageInputOutput16, 16, [StorageClass.Input, StorageClass.Output]],
];

/** Vulkan allows the scope Subgroup only with one of these. */
export const SUBGROUP_SCOPE: readonly C[] = [C.GroupNonUniform, C.SubgroupBallotKHR, C.SubgroupVoteKHR];

const BY_IMPORT = new Map([
  ['SPV_AMD_shader_ballot', C.Groups],
  ['SPV_AMD_shader_explicit_vertex_parameter', C.InterpolationFunction],
]);

function storageOfWidth(width: number): C[] {
  return NARROW_STORAGE.filter((row) => row[1] === width).map(([capability]) => capability);
}

function named(...names: string[]): Needs {
  return names.map((name) => [OPERAND_KINDS[Kind.Capability].enumerants.named(name)?.value ?? []].flat());
}

function mayBeStorage({ sampled, dim }: ImageType): boolean {
  return sampled !== 1 && dim !== 'SubpassData';
}

export class ProseNeeds {
  private readonly holdersOf = memoized((width: number) => {
    const { ir } = this;
    const isNumber = (type: Id): boolean => ir.opOf(type) === Op.TypeInt || ir.opOf(type) === Op.TypeFloat;
    const globals = ir.section(Section.Globals).map((inst) => ir.id(inst));
    return typesHolding(ir, globals, (type) => isNumber(type) && bitWidthOf(ir, type) === width);
  });

  constructor(private readonly ir: Module) {}

  ofScope(scope: Id): readonly C[] {
    const mayBeSubgroup = (integerValue(this.ir, scope) ?? Scope.Subgroup) === (Scope.Subgroup as number);
    return mayBeSubgroup ? SUBGROUP_SCOPE : [];
  }

  of(inst: Inst): Needs {
    const { ir } = this;
    const op = ir.op(inst);
    switch (op) {
      case Op.TypeInt:
      case Op.TypeFloat: {
        const width = ir.literal(inst, 0);
        const [own] = named(`${op === Op.TypeInt ? 'Int' : 'Float'}${width}`);
        return own.some((capability) => hasCapability(ir, capability)) ? [own] : [storageOfWidth(width)];
      }
      case Op.TypePointer:
      case Op.TypeUntypedPointerKHR:
        return this.ofPointer(ir.id(inst));
      case Op.TypeImage:
        return this.ofImage(imageTypeOf(ir, ir.id(inst))!);
      case Op.ImageRead:
      case Op.ImageSparseRead:
      case Op.ImageWrite: {
        const image = imageTypeOf(ir, ir.typeOf(ir.arg(inst, 0)));
        if (!image || !mayBeStorage(image) || image.hasFormat) return [];
        return [[op === Op.ImageWrite ? C.StorageImageWriteWithoutFormat : C.StorageImageReadWithoutFormat]];
      }
      case Op.ExtInstImport:
        return [[BY_IMPORT.get(ir.string(inst, 0)) ?? []].flat()];
      case Op.Decorate:
        return ir.literal(inst, 1) === (Decoration.FPRoundingMode as number) ? [storageOfWidth(16)] : [];
      default:
        if (op >= Op.AtomicLoad && op <= Op.AtomicXor)
          return bitWidthOf(ir, ir.type(inst) || ir.typeOf(ir.arg(inst, 3))) === 64 ? [[C.Int64Atomics]] : [];
        return isVariable(op) && ir.opOf(dataTypeOf(ir, ir.id(inst))) === Op.TypeRuntimeArray
          ? [[C.RuntimeDescriptorArray]]
          : [];
    }
  }

  /** An untyped pointer may show any type. */
  private ofPointer(type: Id): Needs {
    const [storage, pointee] = [storageClassOf(this.ir, type), pointeeOf(this.ir, type)];
    if (storage === StorageClass.UniformConstant) return pointee ? [] : [[C.RuntimeDescriptorArray]];
    const shows = (holders: ReadonlySet<Id>): boolean => (pointee ? holders.has(pointee) : holders.size > 0);
    const rows = NARROW_STORAGE.filter(
      ([, width, classes]) => classes.includes(storage) && shows(this.holdersOf(width)),
    );
    return rows.map(([capability]) => [capability]);
  }

  private ofImage(image: ImageType): Needs {
    const { dim, isArrayed, isMultisampled } = image;
    const shape = dim.replace('Cube', isArrayed ? 'CubeArray' : '');
    const names = [`Sampled${shape}`, isMultisampled && isArrayed ? 'ImageMSArray' : ''];
    if (mayBeStorage(image)) names.push(`Image${shape}`, isMultisampled ? 'StorageImageMultisample' : '');
    return named(...names);
  }
}
