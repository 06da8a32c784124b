import { defaultLengthOf } from '../../analysis/flow/shapes';
import { InputError } from '../../base/errors';
import { hasVertexArrays } from '../../exec/shader/places';
import { hasCapability } from '../../ir/capabilities';
import { decorationsByMember, decorationValue, hasDecoration } from '../../ir/decorations';
import type { EntryPoint } from '../../ir/entry-points';
import type { Id } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { bitWidthOf, elementCountOf, elementTypeOf } from '../../ir/types';
import { dataTypeOf, isArrayType, storageOf } from '../../semantics/pointers';
import { BuiltIn, Capability, Decoration, Kind, Op, type StorageClass } from '../../spirv/generated/enums';
import { enumerantName } from '../../spirv/grammar';
import { declaredSlotsOf, ownDecorationsOf, type Decorations } from '../report/interface/stage-variables';
import { unwrapArrays } from '../report/interface/type-names';

export interface Scalar {
  readonly kind: 'float' | 'int' | 'uint';
  readonly bits: number;
}

/** A type apart from its module. Vulkan wants the same one on both sides of an interface. */
export type Shape =
  | Scalar
  | { readonly kind: 'Vector' | 'Matrix' | 'Array'; readonly element: Shape; readonly count: number }
  | { readonly kind: 'Struct'; readonly members: readonly Placed[]; readonly isBlock: boolean };

export interface Placed {
  readonly shape: Shape;
  /** As assembly text, such as `Location 2`. */
  readonly decorations: readonly string[];
}

/** A variable that passes between two stages. Its shape is that for one vertex or primitive. */
export interface Port extends Placed {
  readonly rate: 'vertex' | 'patch' | 'primitive';
  readonly builtIn?: BuiltIn;
}

/** A vertex attribute or a colour target. */
export interface Channel extends Scalar {
  readonly location: number;
  readonly count: number;
}

/** The inputs or the outputs of an entry point. */
export interface Side {
  readonly located: readonly Port[];
  /** The built-ins that one stage writes and the next reads. */
  readonly carried: readonly Port[];
  readonly builtIns: ReadonlySet<BuiltIn>;
  readonly channels: readonly Channel[];
  readonly isDualSource: boolean;
  /** The length of its arrays of vertices. */
  readonly vertices?: number;
}

export const FLOAT = { kind: 'float', bits: 32 } as const;
export const INT = { kind: 'int', bits: 32 } as const;
export const UINT = { kind: 'uint', bits: 32 } as const;
export const vectorOf = (element: Scalar, count: number): Shape => ({ kind: 'Vector', element, count });
export const floatsOf = (count: number): Shape => ({ kind: 'Array', element: FLOAT, count });
export const builtInPort = (builtIn: BuiltIn, shape: Shape): Port => ({
  builtIn,
  shape,
  decorations: [],
  rate: 'vertex',
});
export const POSITION = builtInPort(BuiltIn.Position, vectorOf(FLOAT, 4));

/** Several times what any GPU passes between stages. */
const MAX_COMPONENTS = 1024;

export function sideOf(ir: Module, entry: EntryPoint, storage: StorageClass): Side {
  const variables = [...new Set(entry.interface)].filter((variable) => storageOf(ir, variable) === storage);
  const located: Port[] = [];
  const builtIns = new Map<BuiltIn, Id>();
  let vertices: number | undefined;
  for (const variable of variables) {
    const type = dataTypeOf(ir, variable);
    const { element, lengths } = unwrapArrays(ir, type);
    const members = ir.opOf(element) === Op.TypeStruct ? decorationsByMember(ir, element) : [];
    const has = (decoration: Decoration): boolean =>
      hasDecoration(ir, variable, decoration) || members.some((member) => member.has(decoration));
    const builtIn = decorationValue(ir, variable, Decoration.BuiltIn);
    if (builtIn !== undefined) builtIns.set(builtIn, type);
    for (const [index, member] of members.entries())
      if (member.has(Decoration.BuiltIn))
        builtIns.set(member.get(Decoration.BuiltIn)!, elementTypeOf(ir, element, index));
    const rate = has(Decoration.Patch) ? 'patch' : has(Decoration.PerPrimitiveEXT) ? 'primitive' : 'vertex';
    const isArrayed =
      isArrayType(ir, type) &&
      rate !== 'patch' &&
      (hasVertexArrays(entry.model, storage) || has(Decoration.PerVertexKHR));
    if (isArrayed && rate === 'vertex' && builtIn === undefined) vertices ??= lengths[0];
    if (!has(Decoration.Location)) continue;
    const { shape } = shapeOf(ir, isArrayed ? elementTypeOf(ir, type, 0) : type);
    located.push({ shape, rate, decorations: placementOf(ownDecorationsOf(ir, variable)) });
  }
  return {
    located,
    carried: [...builtIns].flatMap(([builtIn, type]) => carriedPortOf(ir, builtIn, type) ?? []),
    builtIns: new Set(builtIns.keys()),
    channels: channelsOf(ir, entry, variables),
    isDualSource: variables.some((variable) => decorationValue(ir, variable, Decoration.Index) === 1),
    vertices,
  };
}

/** The decorations that must be the same on both sides. */
function placementOf(decorations: Decorations): string[] {
  const nameOf = (decoration: Decoration): string => enumerantName(Kind.Decoration, decoration);
  const among = (...wanted: Decoration[]): Decoration[] => wanted.filter((decoration) => decorations.has(decoration));
  return [
    ...among(Decoration.Location, Decoration.Component).map((each) => `${nameOf(each)} ${decorations.get(each)}`),
    ...among(Decoration.Patch, Decoration.PerPrimitiveEXT).map(nameOf),
  ];
}

/** Each level counts toward the limit, which so bounds the depth too. */
function shapeOf(ir: Module, type: Id, depth = 0): { shape: Shape; size: number } {
  const limited = (size: number): number => {
    if (size <= MAX_COMPONENTS) return size;
    throw new InputError(`an input or output has more than ${MAX_COMPONENTS} components`);
  };
  const op = ir.opOf(type);
  const partOf = (index: number): ReturnType<typeof shapeOf> =>
    shapeOf(ir, elementTypeOf(ir, type, index), limited(depth + 1));
  if (op === Op.TypeFloat || op === Op.TypeInt) {
    const kind = op === Op.TypeFloat ? 'float' : ir.literal(ir.def(type), 1) ? 'int' : 'uint';
    return { shape: { kind, bits: bitWidthOf(ir, type) }, size: 1 };
  }
  if (op === Op.TypeStruct) {
    let size = 1;
    const members = decorationsByMember(ir, type).map((decorations, index) => {
      const part = partOf(index);
      size = limited(size + part.size);
      return { shape: part.shape, decorations: placementOf(decorations) };
    });
    return { shape: { kind: 'Struct', members, isBlock: hasDecoration(ir, type, Decoration.Block) }, size };
  }
  const kind =
    op === Op.TypeVector ? 'Vector' : op === Op.TypeMatrix ? 'Matrix' : op === Op.TypeArray ? 'Array' : undefined;
  if (!kind) throw new InputError(`no stage can be made up for an input or output of type %${type}`);
  const count = (kind === 'Array' ? defaultLengthOf(ir, type) : elementCountOf(ir, type)) ?? 1;
  const part = partOf(0);
  return { shape: { kind, element: part.shape, count }, size: limited(count * part.size) };
}

/** Several variables may share a location. */
function channelsOf(ir: Module, { model }: EntryPoint, variables: readonly Id[]): Channel[] {
  const channels = new Map<number, Channel>();
  for (const { location, component, count, scalar } of variables.flatMap((id) => declaredSlotsOf(ir, model, id))) {
    // The name is GLSL's, such as `uint16_t`.
    const kind = scalar.startsWith('uint') ? 'uint' : scalar.startsWith('int') ? 'int' : 'float';
    const bits = /double|64/.test(scalar) ? 64 : 32;
    const end = ((component + count) * 32) / bits;
    channels.set(location, { location, kind, bits, count: Math.max(end, channels.get(location)?.count ?? 0) });
  }
  return [...channels.values()].sort((a, b) => a.location - b.location);
}

/** glslang declares all of gl_PerVertex, and only the capabilities tell what is used. */
function carriedPortOf(ir: Module, builtIn: BuiltIn, type: Id): Port | undefined {
  const given = (shape: Shape, ...needed: Capability[]): Port | undefined =>
    needed.some((capability) => hasCapability(ir, capability)) ? builtInPort(builtIn, shape) : undefined;
  const distances = floatsOf(Math.min(unwrapArrays(ir, type).lengths.at(-1) ?? 1, MAX_COMPONENTS));
  switch (builtIn) {
    case BuiltIn.Position:
      return POSITION;
    case BuiltIn.PointSize:
      return given(FLOAT, Capability.TessellationPointSize, Capability.GeometryPointSize);
    case BuiltIn.ClipDistance:
      return given(distances, Capability.ClipDistance);
    case BuiltIn.CullDistance:
      return given(distances, Capability.CullDistance);
    case BuiltIn.Layer:
    case BuiltIn.ViewportIndex:
      return builtInPort(builtIn, INT);
    default:
      return undefined;
  }
}
