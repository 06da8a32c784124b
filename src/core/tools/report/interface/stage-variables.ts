import { defaultLengthOf } from '../../../analysis/flow/shapes';
import type { MemberUse, Usage } from '../../../analysis/flow/usage';
import { hasVertexArrays } from '../../../exec/shader/places';
import { decorationsByMember, decorationsOf } from '../../../ir/decorations';
import type { Id } from '../../../ir/handles';
import type { Module } from '../../../ir/module';
import { bitWidthOf, elementCountOf, elementTypeOf, scalarTypeOf } from '../../../ir/types';
import { dataTypeOf, isArrayType, storageOf, withoutArrays } from '../../../semantics/pointers';
import { Decoration, ExecutionModel, Kind, Op, StorageClass } from '../../../spirv/generated/enums';
import { enumerantName } from '../../../spirv/grammar';
import type { Slot, StageVariable } from '../model/interface-types';
import type { Places } from '../places/places';
import { memberNamesOf, typeName } from './type-names';

/** Each with its first parameter. */
export type Decorations = ReadonlyMap<Decoration, number>;

const QUALIFIERS: readonly Decoration[] = [
  Decoration.Flat,
  Decoration.NoPerspective,
  Decoration.Centroid,
  Decoration.Sample,
  Decoration.Patch,
  Decoration.Invariant,
  Decoration.PerPrimitiveEXT,
  Decoration.PerVertexKHR,
  Decoration.XfbBuffer,
];
/** Far more than any device has locations. */
const MAX_SLOTS = 1024;

export function describeStageVariable(
  places: Places,
  model: ExecutionModel | undefined,
  variable: Id,
  usage: Usage,
): StageVariable[] {
  const { ir } = places;
  const place = places.of(ir.def(variable));
  const type = dataTypeOf(ir, variable);
  const own = ownDecorationsOf(ir, variable);
  const isUsed = storageOf(ir, variable) === StorageClass.Input ? usage.isUsed : usage.isWritten;
  const common = (decorations: Decorations): Pick<StageVariable, 'place' | 'builtIn' | 'qualifiers'> => ({
    place,
    builtIn: decorations.has(Decoration.BuiltIn)
      ? enumerantName(Kind.BuiltIn, decorations.get(Decoration.BuiltIn)!)
      : undefined,
    qualifiers: QUALIFIERS.filter((qualifier) => decorations.has(qualifier)).map((qualifier) =>
      enumerantName(Kind.Decoration, qualifier),
    ),
  });
  const element = withoutArrays(ir, type);
  const members = ir.opOf(element) === Op.TypeStruct ? decorationsByMember(ir, element) : [];
  if (members.some((member) => member.has(Decoration.BuiltIn))) {
    return memberNamesOf(ir, element).map((name, index) => ({
      ...common(members[index]),
      name,
      type: typeName(ir, elementTypeOf(ir, element, index)),
      slots: [],
      isUsed: isUsed && usage.parts.member(index) !== undefined,
    }));
  }
  const slots = declaredSlotsOf(ir, model, variable, isUsed ? usage.parts : undefined);
  const name = places.variableName(variable);
  return [
    {
      ...common(own),
      name,
      type: typeName(ir, type),
      location: slots.at(0)?.location ?? own.get(Decoration.Location),
      component: own.get(Decoration.Component),
      index: own.get(Decoration.Index),
      slots,
      isUsed,
    },
  ];
}

export function ownDecorationsOf(ir: Module, variable: Id): Decorations {
  return new Map(decorationsOf(ir, variable).map((inst) => [ir.literal(inst, 1), ir.literal(inst, 2)]));
}

/** The locations that a variable takes, for one vertex. */
export function declaredSlotsOf(ir: Module, model: ExecutionModel | undefined, variable: Id, use?: MemberUse): Slot[] {
  const type = dataTypeOf(ir, variable);
  const own = ownDecorationsOf(ir, variable);
  const element = withoutArrays(ir, type);
  const members = ir.opOf(element) === Op.TypeStruct ? decorationsByMember(ir, element) : [];
  const isPatch = [own, ...members].some((decorations) => decorations.has(Decoration.Patch));
  const isPerVertex =
    isArrayType(ir, type) &&
    !isPatch &&
    (own.has(Decoration.PerVertexKHR) || hasVertexArrays(model, storageOf(ir, variable)));
  const hasLocation = [own, ...members].some((decorations) => decorations.has(Decoration.Location));
  return hasLocation ? slotsOf(ir, isPerVertex ? elementTypeOf(ir, type, 0) : type, own, use) : [];
}

function slotsOf(ir: Module, root: Id, own: Decorations, rootUse: MemberUse | undefined): Slot[] {
  const slots: Slot[] = [];
  let location = 0;
  const stack = [
    { type: root, use: rootUse, location: own.get(Decoration.Location), component: own.get(Decoration.Component) ?? 0 },
  ];
  for (let steps = 0; stack.length > 0 && steps < MAX_SLOTS * 4; steps++) {
    const { type, use, component, ...declared } = stack.pop()!;
    location = declared.location ?? location;
    if (ir.opOf(type) === Op.TypeStruct) {
      const parts = decorationsByMember(ir, type).map((member, index) => ({
        type: elementTypeOf(ir, type, index),
        use: use?.member(index),
        location: member.get(Decoration.Location),
        component: member.get(Decoration.Component) ?? 0,
      }));
      for (const part of parts.reverse()) stack.push(part);
    } else if (isArrayType(ir, type) || ir.opOf(type) === Op.TypeMatrix) {
      const part = { type: elementTypeOf(ir, type, 0), use, location: undefined, component };
      for (let left = Math.min(defaultLengthOf(ir, type) ?? 1, MAX_SLOTS); left > 0; left--) stack.push(part);
    } else {
      const scalar = typeName(ir, scalarTypeOf(ir, type));
      const width = (elementCountOf(ir, type) ?? 1) * (bitWidthOf(ir, type) === 64 ? 2 : 1);
      for (let left = width; left > 0; left -= 4)
        slots.push({ location: location++, component, count: Math.min(left, 4), scalar, isUsed: !!use });
    }
  }
  return slots;
}
