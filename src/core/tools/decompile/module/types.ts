import { integerValue } from '../../../ir/constants';
import { NO_ID, type Id, type Inst } from '../../../ir/handles';
import type { Module } from '../../../ir/module';
import { Op, type StorageClass } from '../../../spirv/generated/enums';
import { opName } from '../../../spirv/grammar';
import type { Scalar } from '../text/code';

/** A type, with its parts resolved. They never form a cycle: a pointer only has the id of what it points to. */
export class Type {
  /** For a number, a boolean, or a vector or matrix of them, if GLSL has it. */
  scalar: Scalar | undefined = undefined;
  width = 32;
  /** Components, columns or elements. 1 for a scalar, and 0 if it is not known now. */
  count = 0;
  element: Type | undefined = undefined;
  members: readonly Type[] = [];
  storage: StorageClass | undefined = undefined;
  pointee = NO_ID;
  /** Refers to a resource, or holds such a reference. No variable of a function can have it. */
  isHandle = false;
  /** How deeply composites nest in it. */
  depth = 0;
  /** Its name in GLSL, unless the module names it. */
  keyword = '';

  constructor(
    readonly id: Id,
    readonly op: Op,
  ) {}

  get isArray(): boolean {
    return this.op === Op.TypeArray || this.op === Op.TypeRuntimeArray;
  }

  get isVector(): boolean {
    return this.op === Op.TypeVector && this.scalar !== undefined;
  }

  get isInteger(): boolean {
    return this.scalar === 'int' || this.scalar === 'uint';
  }

  get withoutArrays(): Type {
    let inner = this.isArray ? this.element! : undefined;
    while (inner?.isArray) inner = inner.element;
    return inner ?? this;
  }

  /** The type at an index. */
  part(index: number): Type {
    return this.element ?? (index < 0 ? undefined : this.members.at(index)) ?? UNKNOWN_TYPE;
  }
}

export const UNKNOWN_TYPE = new Type(NO_ID, Op.Nop);
UNKNOWN_TYPE.keyword = '__unknown';

const PREFIXES: Readonly<Record<Scalar, string>> = { float: 'f', int: 'i', uint: 'u', bool: 'b' };

function prefixOf(scalar: Scalar, width: number): string {
  if (scalar === 'float' && width >= 32) return width === 32 ? '' : 'd';
  return width === 32 ? PREFIXES[scalar] : `${PREFIXES[scalar]}${width}`;
}

export function numericName(scalar: Scalar, width: number, count: number): string {
  if (count > 1) return `${prefixOf(scalar, width)}vec${count}`;
  return width === 32 ? scalar : scalar === 'float' && width === 64 ? 'double' : `${scalar}${width}_t`;
}

const DIMS: readonly (string | undefined)[] = ['1D', '2D', '3D', 'Cube', '2DRect', 'Buffer'];
export const SUBPASS_DIM = 6;

/** `image` is an OpTypeImage. */
export function imageName(ir: Module, image: Type, isCombined: boolean, isShadow = false): string {
  const [, dim, , arrayed, multisampled, sampled] = ir.args(ir.def(image.id)) as number[];
  const { scalar = 'float', width } = image.element ?? UNKNOWN_TYPE;
  const [prefix, samples] = [prefixOf(scalar, width), multisampled ? 'MS' : ''];
  if (dim === SUBPASS_DIM) return `${prefix}subpassInput${samples}`;
  if (!DIMS[dim]) return '__OpTypeImage';
  const family = isCombined ? 'sampler' : sampled === 2 ? 'image' : 'texture';
  return `${prefix}${family}${DIMS[dim]}${samples}${arrayed ? 'Array' : ''}${isShadow ? 'Shadow' : ''}`;
}

const KEYWORDS: ReadonlyMap<Op, string> = new Map([
  [Op.TypeVoid, 'void'],
  [Op.TypeSampler, 'sampler'],
  [Op.TypeAccelerationStructureKHR, 'accelerationStructureEXT'],
  [Op.TypeRayQueryKHR, 'rayQueryEXT'],
  [Op.TypeHitObjectNV, 'hitObjectNV'],
]);

function setNumeric(type: Type, scalar: Scalar, width: number, count: number): void {
  Object.assign(type, { scalar, width, count, keyword: numericName(scalar, width, count) });
}

/** `known` has the types that stand before it. One that GLSL lacks is left without a keyword. */
export function readType(ir: Module, inst: Inst, known: (id: Id) => Type): Type {
  const type = new Type(ir.id(inst), ir.op(inst));
  const [first, second] = [ir.arg(inst, 0), ir.literal(inst, 1)];
  switch (type.op) {
    case Op.TypeBool:
      setNumeric(type, 'bool', 32, 1);
      break;
    case Op.TypeInt:
      if ([8, 16, 32, 64].includes(first)) setNumeric(type, second ? 'int' : 'uint', first, 1);
      break;
    case Op.TypeFloat:
      if ([16, 32, 64].includes(first) && ir.argCount(inst) === 1) setNumeric(type, 'float', first, 1);
      break;
    case Op.TypeVector:
    case Op.TypeMatrix: {
      const { scalar, width, count, isVector } = (type.element = known(first));
      type.count = second;
      if (!scalar || second < 2 || second > 4) break;
      if (type.op === Op.TypeVector && count === 1) setNumeric(type, scalar, width, second);
      if (type.op === Op.TypeVector || !isVector || scalar !== 'float') break;
      setNumeric(type, scalar, width, second);
      type.keyword = `${prefixOf(scalar, width)}mat${second}${count === second ? '' : `x${count}`}`;
      break;
    }
    case Op.TypeArray:
    case Op.TypeRuntimeArray:
      type.element = known(first);
      type.count = type.op === Op.TypeArray ? Math.max(integerValue(ir, second as Id) ?? 0, 0) : 0;
      type.isHandle = type.element.isHandle;
      break;
    case Op.TypeStruct:
      type.members = ir.args(inst).map(known);
      type.count = type.members.length;
      break;
    case Op.TypePointer:
    case Op.TypeUntypedPointerKHR:
      type.storage = ir.literal(inst, 0);
      type.pointee = type.op === Op.TypePointer ? (second as Id) : NO_ID;
      break;
    case Op.TypeImage:
    case Op.TypeSampledImage:
      type.element = known(first);
      type.isHandle = true;
      if (type.op === Op.TypeImage) type.keyword = imageName(ir, type, false);
      else if (type.element.op === Op.TypeImage)
        type.keyword = imageName(ir, type.element, true, ir.literal(ir.def(first), 2) === 1);
      break;
    default:
      type.keyword = KEYWORDS.get(type.op) ?? '';
      type.isHandle = type.op === Op.TypeSampler || type.op === Op.TypeAccelerationStructureKHR;
  }
  type.depth = 1 + type.members.reduce((most, { depth }) => Math.max(most, depth), type.element?.depth ?? 0);
  return type;
}

const typeOpcodes = new Map<Op, boolean>();

export function declaresType(op: Op): boolean {
  if (op < Op.TypeForwardPointer) return op >= Op.TypeVoid;
  if (!typeOpcodes.has(op)) typeOpcodes.set(op, opName(op).startsWith('OpType') && op !== Op.TypeForwardPointer);
  return typeOpcodes.get(op)!;
}
