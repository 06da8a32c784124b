import { Domain, Shape, type ValueType } from '../../semantics/values/values';
import { NO_ID, type Id } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { Op, StorageClass } from '../../spirv/generated/enums';

/** How inputs and outputs name the type of a scalar. */
// prettier-ignore
export const SCALAR_TYPES = [
  'bool', 'i8', 'u8', 'i16', 'u16', 'i32', 'u32', 'i64', 'u64',
  'f16', 'f32', 'f64', 'address',
] as const;
export type ScalarType = (typeof SCALAR_TYPES)[number];

/** A type with its specialization constants applied. Pointers and handles count as scalars. */
export interface DataType extends ValueType {
  readonly id: Id;
  readonly op: Op;
  readonly parts: readonly DataType[];
  /** How many scalars a value has; Infinity with a runtime array. */
  readonly scalars: number;
  /** For a boolean, a number or a physical pointer. */
  readonly name: ScalarType | undefined;
  /** False if it is or holds a type that is not modelled. */
  readonly isSupported: boolean;
  readonly depth: number;
}

/** SPIR-V's limit for structs. It also bounds every recursion over a value. */
const MAX_DEPTH = 255;

/** A variable may be of any size, since memory is sparse. A value may not. */
export const MAX_VALUE_SCALARS = 2 ** 18;

const OPAQUE: readonly Op[] = [
  Op.TypeVoid,
  Op.TypeImage,
  Op.TypeSampler,
  Op.TypeSampledImage,
  Op.TypeAccelerationStructureKHR,
  Op.TypeRayQueryKHR,
  Op.TypeHitObjectNV,
  Op.TypeHitObjectEXT,
  Op.TypeBufferEXT,
];

const WIDTHS = new Map(SCALAR_TYPES.map((name) => [name, name === 'bool' ? 1 : Number(name.slice(1)) || 64]));

export function widthOf(name: ScalarType): number {
  return WIDTHS.get(name)!;
}

/** In a buffer. */
export function bytesOf(name: ScalarType): number {
  return name === 'bool' ? 4 : widthOf(name) / 8;
}

function scalar(id: Id, op: Op, name: ScalarType | undefined, isSupported = name !== undefined): DataType {
  const isNumber = name !== undefined && name !== 'address';
  const domain = name === 'bool' ? Domain.Boolean : name?.startsWith('f') ? Domain.Float : Domain.Integer;
  return {
    id,
    op,
    shape: Shape.Scalar,
    domain: isNumber ? domain : Domain.None,
    width: name ? widthOf(name) : 0,
    count: undefined,
    parts: [],
    scalars: 1,
    name,
    isSupported,
    depth: 0,
  };
}

function composite(id: Id, op: Op, shape: Shape, parts: readonly DataType[], count: number | undefined): DataType {
  const depth = 1 + parts.reduce((deepest, part) => Math.max(deepest, part.depth), 0);
  if (depth > MAX_DEPTH) return { ...scalar(id, op, undefined), depth };
  const { domain, width } = shape === Shape.Vector || shape === Shape.Matrix ? parts[0] : VOID;
  // An empty struct counts as one, so that the count bounds the work of making a value.
  const ofParts = parts.reduce((sum, part) => sum + part.scalars, 0) || 1;
  const scalars = shape === Shape.Struct ? ofParts : ofParts * (count ?? Infinity);
  const isSupported = parts.every((part) => part.isSupported);
  return { id, op, shape, domain, width, count, parts, scalars, name: undefined, isSupported, depth };
}

const VOID = scalar(NO_ID, Op.TypeVoid, undefined, true);
export const BOOL = scalar(NO_ID, Op.TypeBool, 'bool');
export const U64 = scalar(NO_ID, Op.TypeInt, 'u64');
export const F64 = scalar(NO_ID, Op.TypeFloat, 'f64');

export function vectorOf(component: DataType, count: number): DataType {
  return composite(NO_ID, Op.TypeVector, Shape.Vector, [component], count);
}

/** The type of the components of a vector or matrix, or the type itself. */
export function componentOf(type: DataType): DataType {
  return type.shape === Shape.Vector || type.shape === Shape.Matrix ? componentOf(type.parts[0]) : type;
}

export function partOf(type: DataType, index: number): DataType {
  return type.parts[type.shape === Shape.Struct ? index : 0];
}

export function isPointer({ op }: DataType): boolean {
  return op === Op.TypePointer || op === Op.TypeUntypedPointerKHR;
}

/** A module's types, each read once the constants before it are known. */
export class DataTypes {
  private readonly known = new Map<Id, DataType>();

  constructor(
    private readonly ir: Module,
    readonly numberOf: (constant: Id) => number | undefined,
  ) {}

  of(id: Id): DataType {
    let type = id ? this.known.get(id) : VOID;
    if (!type) this.known.set(id, (type = this.read(id)));
    return type;
  }

  private read(id: Id): DataType {
    const { ir } = this;
    const def = ir.def(id);
    const op = ir.op(def);
    const named = (name: string): ScalarType | undefined => SCALAR_TYPES.find((known) => known === name);
    const repeated = (shape: Shape, count: number | undefined): DataType =>
      composite(id, op, shape, [this.of(ir.arg(def, 0))], count);
    switch (op) {
      case Op.TypeBool:
        return scalar(id, op, 'bool');
      case Op.TypeInt:
        return scalar(id, op, named(`${ir.literal(def, 1) ? 'i' : 'u'}${ir.literal(def, 0)}`));
      case Op.TypeFloat:
        // A second operand names another encoding, such as bfloat16.
        return scalar(id, op, ir.argCount(def) === 1 ? named(`f${ir.literal(def, 0)}`) : undefined);
      case Op.TypeVector:
        return repeated(Shape.Vector, ir.literal(def, 1));
      case Op.TypeMatrix:
        return repeated(Shape.Matrix, ir.literal(def, 1));
      case Op.TypeVectorIdEXT:
      case Op.TypeArray: {
        const count = this.numberOf(ir.arg(def, 1));
        return count ? repeated(op === Op.TypeArray ? Shape.Array : Shape.Vector, count) : scalar(id, op, undefined);
      }
      case Op.TypeRuntimeArray:
        return repeated(Shape.Array, undefined);
      case Op.TypeStruct: {
        const members = ir.args(def).map((member) => this.of(member));
        return composite(id, op, Shape.Struct, members, members.length);
      }
      case Op.TypePointer:
      case Op.TypeUntypedPointerKHR:
        return scalar(id, op, ir.literal(def, 0) === StorageClass.PhysicalStorageBuffer ? 'address' : undefined, true);
      default:
        return scalar(id, op, undefined, OPAQUE.includes(op));
    }
  }
}
