import { hasVertexArrays } from '../../exec/shader/places';
import { hasCapability } from '../../ir/capabilities';
import { decorationsByMember, decorationValue, hasDecoration } from '../../ir/decorations';
import type { EntryPoint } from '../../ir/entry-points';
import type { Id } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { elementTypeOf } from '../../ir/types';
import { dataTypeOf, storageOf } from '../../semantics/pointers';
import { BuiltIn, Capability, Decoration, Op, type StorageClass } from '../../spirv/generated/enums';
import { declaredSlotsOf } from '../report/interface/stage-variables';
import { unwrapArrays } from '../report/interface/type-names';

export interface Scalar {
  readonly kind: 'float' | 'int' | 'uint';
  readonly bits: number;
}

/** A scalar, a vector, or a built-in's array, that passes between two stages. */
export interface Port extends Scalar {
  readonly count: number;
  readonly isArray?: boolean;
  readonly rate: 'vertex' | 'patch' | 'primitive';
}

export interface LocatedPort extends Port {
  readonly location: number;
  readonly component: number;
  /** Which input of the blend equation a fragment output is. */
  readonly index: number;
}

export interface BuiltInPort extends Port {
  readonly builtIn: BuiltIn;
}

/** The inputs or the outputs of an entry point. */
export interface Side {
  readonly located: readonly LocatedPort[];
  /** The built-ins that one stage writes and the next reads. */
  readonly carried: readonly BuiltInPort[];
  readonly builtIns: ReadonlySet<BuiltIn>;
  /** The length of its arrays of vertices. */
  readonly vertices?: number;
}

export const FLOAT = { kind: 'float', bits: 32 } as const;
export const POSITION: BuiltInPort = { ...FLOAT, builtIn: BuiltIn.Position, count: 4, rate: 'vertex' };

export function sideOf(ir: Module, entry: EntryPoint, storage: StorageClass): Side {
  const located: LocatedPort[] = [];
  const builtIns = new Map<BuiltIn, Id>();
  let vertices: number | undefined;
  for (const variable of new Set(entry.interface)) {
    if (storageOf(ir, variable) !== storage) continue;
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
    if (rate === 'vertex' && builtIn === undefined && hasVertexArrays(entry.model, storage)) vertices ??= lengths.at(0);
    const index = decorationValue(ir, variable, Decoration.Index) ?? 0;
    for (const { location, component, count, scalar: name } of declaredSlotsOf(ir, entry.model, variable)) {
      const scalar = scalarNamed(name);
      located.push({ ...scalar, count: scalar.bits === 64 ? count / 2 : count, rate, location, component, index });
    }
  }
  const carried = [...builtIns].flatMap(([builtIn, type]) => carriedPortOf(ir, builtIn, type) ?? []);
  return { located, carried, builtIns: new Set(builtIns.keys()), vertices };
}

/** From a name such as `uint16_t`. */
function scalarNamed(name: string): Scalar {
  return {
    kind: name.startsWith('uint') ? 'uint' : name.startsWith('int') ? 'int' : 'float',
    bits: name === 'double' ? 64 : Number(/\d+/.exec(name)?.[0] ?? 32),
  };
}

/** glslang declares all of gl_PerVertex, and only the capabilities tell what is used. */
function carriedPortOf(ir: Module, builtIn: BuiltIn, type: Id): BuiltInPort | undefined {
  const given = (port: Omit<Port, 'rate'>, ...needed: Capability[]): BuiltInPort | undefined =>
    needed.some((capability) => hasCapability(ir, capability)) ? { ...port, builtIn, rate: 'vertex' } : undefined;
  const distances = { ...FLOAT, count: unwrapArrays(ir, type).lengths.at(-1) ?? 1, isArray: true };
  switch (builtIn) {
    case BuiltIn.Position:
      return POSITION;
    case BuiltIn.PointSize:
      return given({ ...FLOAT, count: 1 }, Capability.TessellationPointSize, Capability.GeometryPointSize);
    case BuiltIn.ClipDistance:
      return given(distances, Capability.ClipDistance);
    case BuiltIn.CullDistance:
      return given(distances, Capability.CullDistance);
    case BuiltIn.Layer:
    case BuiltIn.ViewportIndex:
      return { kind: 'int', bits: 32, count: 1, builtIn, rate: 'vertex' };
    default:
      return undefined;
  }
}
