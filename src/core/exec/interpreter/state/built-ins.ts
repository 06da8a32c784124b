import { BuiltIn, ExecutionModel } from '../../../spirv/generated/enums';
import type { Invocation } from './invocation';
import { SUBGROUP_SIZE } from './launch';
import { smoothValue } from './smooth-quads';
import type { Place } from '../../shader/places';
import type { ScalarType } from '../../shader/types';
import { anIndex, anyValue, numberBits, oneOf, type Generate } from '../../resources/generate';

const fraction: Generate = (dice, type) => numberBits(dice.between(1, 63) / 64, type);

/** Built-ins that the invocations of one run agree on. */
const SHARED: ReadonlyMap<BuiltIn, Generate> = new Map([
  [BuiltIn.BaseVertex, anIndex(3)],
  [BuiltIn.BaseInstance, anIndex(3)],
  [BuiltIn.DrawIndex, anIndex(3)],
  [BuiltIn.DeviceIndex, anIndex(1)],
  [BuiltIn.ViewIndex, oneOf(0, 1)],
  [BuiltIn.Layer, oneOf(0, 1)],
  [BuiltIn.ViewportIndex, oneOf(0, 1)],
  [BuiltIn.SampleId, oneOf(0, 1, 2, 3)],
  [BuiltIn.PatchVertices, oneOf(3, 4)],
  [BuiltIn.PrimitiveId, oneOf(0, 1, 2, 5)],
  [BuiltIn.FrontFacing, anyValue],
  [BuiltIn.NumWorkgroups, oneOf(3, 4, 8)],
  [BuiltIn.WorkgroupId, anIndex(2)],
  [BuiltIn.LaunchSizeKHR, oneOf(16, 24, 64)],
  [BuiltIn.GlobalOffset, oneOf(0)],
  [BuiltIn.WorkDim, oneOf(3)],
]);

const OWN: ReadonlyMap<BuiltIn, Generate> = new Map([
  [BuiltIn.VertexIndex, oneOf(0, 1, 2, 3, 4, 5)],
  [BuiltIn.VertexId, oneOf(0, 1, 2, 3, 4, 5)],
  [BuiltIn.InstanceIndex, oneOf(0, 1, 2)],
  [BuiltIn.InstanceId, oneOf(0, 1, 2)],
  [BuiltIn.LaunchIdKHR, oneOf(0, 1, 2, 7, 15)],
  [BuiltIn.HitKindKHR, oneOf(0xfe, 0xff)],
  [BuiltIn.TessCoord, fraction],
  [BuiltIn.PointCoord, fraction],
  [BuiltIn.SamplePosition, fraction],
]);

/** The lanes from `start` up to `end`, as one word of a ballot. */
function laneMask(start: number, end: number, word: number): number {
  return word === 0 ? 2 ** end - 2 ** start : 0;
}

/** What follows from where an invocation stands in its group. */
function derived(builtIn: BuiltIn, axis: number, at: Invocation): number | undefined {
  const { launch, inputs } = at.machine;
  const [size, position] = [launch.size, launch.first + at.index];
  const lane = position % SUBGROUP_SIZE;
  const local = [
    position % size[0],
    Math.floor(position / size[0]) % size[1],
    Math.floor(position / size[0] / size[1]),
  ];
  const given = (name: string, generate: Generate | undefined): number =>
    Number(inputs.scalar(`${name}[${axis}]`, 'u32', '', undefined, generate));
  switch (builtIn) {
    case BuiltIn.LocalInvocationId:
      return local[axis];
    case BuiltIn.LocalInvocationIndex:
    case BuiltIn.InvocationId:
      return position;
    case BuiltIn.GlobalInvocationId:
      return given('WorkgroupId', SHARED.get(BuiltIn.WorkgroupId)) * size[axis] + local[axis];
    case BuiltIn.GlobalSize:
      return given('NumWorkgroups', SHARED.get(BuiltIn.NumWorkgroups)) * size[axis];
    case BuiltIn.WorkgroupSize:
    case BuiltIn.EnqueuedWorkgroupSize:
      return size[axis];
    case BuiltIn.SubgroupSize:
    case BuiltIn.SubgroupMaxSize:
      return SUBGROUP_SIZE;
    case BuiltIn.NumSubgroups:
      return Math.ceil((size[0] * size[1] * size[2]) / SUBGROUP_SIZE);
    case BuiltIn.SubgroupId:
      return Math.floor(position / SUBGROUP_SIZE);
    case BuiltIn.SubgroupLocalInvocationId:
      return lane;
    case BuiltIn.SubgroupEqMask:
      return laneMask(lane, lane + 1, axis);
    case BuiltIn.SubgroupGeMask:
      return laneMask(lane, SUBGROUP_SIZE, axis);
    case BuiltIn.SubgroupGtMask:
      return laneMask(lane + 1, SUBGROUP_SIZE, axis);
    case BuiltIn.SubgroupLeMask:
      return laneMask(0, lane + 1, axis);
    case BuiltIn.SubgroupLtMask:
      return laneMask(0, lane, axis);
    case BuiltIn.HelperInvocation:
      return Number(at.isHelper);
    case BuiltIn.FragCoord:
      if (axis > 1) return undefined;
      // Further quads lie to the right of the first.
      return (
        given('first pixel', oneOf(0, 2, 4, 10, 36)) + ((position >> axis) & 1) + (axis ? 0 : (position >> 2) * 2) + 0.5
      );
    default:
      return undefined;
  }
}

/** Where an input says that a fragment is there only for its quad. */
export const HELPER = 'HelperInvocation';

export function startsAsHelper({ machine: { inputs }, index }: Invocation): boolean {
  return inputs.isGivenFor(HELPER, index) && inputs.scalar(HELPER, 'bool', '', index) !== 0n;
}

/** The bits of one scalar of an Input variable. */
export function stageInput(place: Place, type: ScalarType, name: () => string, at: Invocation): bigint {
  const { inputs, shader, launch } = at.machine;
  const { builtIn } = place;
  if (builtIn !== BuiltIn.HelperInvocation && inputs.isGivenFor(place.at, at.index))
    return inputs.scalar(place.at, type, name, at.index);
  const known = builtIn === undefined ? undefined : derived(builtIn, place.index, at);
  if (known !== undefined) return numberBits(known, type);
  const { model } = shader.entry;
  const isOfPrimitive =
    model === ExecutionModel.Fragment
      ? place.isFlat || (builtIn === undefined && !type.startsWith('f'))
      : model >= ExecutionModel.TessellationControl &&
        model <= ExecutionModel.Geometry &&
        builtIn !== BuiltIn.TessCoord;
  const shared = builtIn === undefined ? undefined : SHARED.get(builtIn);
  const smooth =
    model === ExecutionModel.Fragment && builtIn === undefined && !isOfPrimitive
      ? smoothValue(place.at, at)
      : undefined;
  const generate =
    builtIn === BuiltIn.FragCoord ? fraction : (smooth ?? shared ?? OWN.get(builtIn ?? BuiltIn.Position));
  return inputs.scalar(
    place.at,
    type,
    name,
    shared || isOfPrimitive || launch.count === 1 ? undefined : at.index,
    generate,
  );
}
