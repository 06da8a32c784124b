import { WORKGROUP_STAGES } from '../../analysis/workgroup';
import { decorationValue } from '../../ir/decorations';
import { pointeeOf } from '../../ir/types';
import { BuiltIn, Decoration, ExecutionModel as Model, Kind, Op, StorageClass } from '../../spirv/generated/enums';
import { enumerantName } from '../../spirv/grammar';
import { describeType, storageName } from '../utils/describe';
import type { Verification } from '../utils/verification';
import type { Reach } from './reach';
import { expectStages, FRAGMENT, onlyIn, RAY_STAGES, TESSELLATION, type Limit } from './stages';

const WORKGROUP = onlyIn(...WORKGROUP_STAGES);
const HIT = onlyIn(Model.IntersectionKHR, Model.AnyHitKHR, Model.ClosestHitKHR);
const RAY = onlyIn(Model.IntersectionKHR, Model.AnyHitKHR, Model.ClosestHitKHR, Model.MissKHR);
const WRITES_DEPTH: Limit = (stage) => FRAGMENT(stage) || (!stage.replacesDepth && 'the mode DepthReplacing');
const { Input, Output } = StorageClass;

/** Their stages, their direction if they have but one, and their type with integers written as signed. */
const BUILT_INS: readonly (readonly [readonly BuiltIn[], Limit, StorageClass?, string?])[] = [
  [[BuiltIn.FragCoord], FRAGMENT, Input, 'vec4<f32>'],
  [[BuiltIn.PointCoord, BuiltIn.SamplePosition], FRAGMENT, Input, 'vec2<f32>'],
  [[BuiltIn.FrontFacing, BuiltIn.HelperInvocation], FRAGMENT, Input, 'bool'],
  [[BuiltIn.SampleId], FRAGMENT, Input, 'i32'],
  [[BuiltIn.SampleMask], FRAGMENT],
  [[BuiltIn.FragDepth], WRITES_DEPTH, Output, 'f32'],
  [
    [BuiltIn.VertexIndex, BuiltIn.InstanceIndex, BuiltIn.BaseVertex, BuiltIn.BaseInstance],
    onlyIn(Model.Vertex),
    Input,
    'i32',
  ],
  [
    [BuiltIn.Position, BuiltIn.PointSize],
    onlyIn(Model.Vertex, ...TESSELLATION, Model.Geometry, Model.MeshEXT, Model.MeshNV),
  ],
  [[BuiltIn.InvocationId], onlyIn(Model.TessellationControl, Model.Geometry), Input, 'i32'],
  [[BuiltIn.PatchVertices], onlyIn(...TESSELLATION), Input, 'i32'],
  [[BuiltIn.TessLevelInner, BuiltIn.TessLevelOuter], onlyIn(...TESSELLATION)],
  [[BuiltIn.TessCoord], onlyIn(Model.TessellationEvaluation), Input, 'vec3<f32>'],
  [
    [BuiltIn.GlobalInvocationId, BuiltIn.LocalInvocationId, BuiltIn.WorkgroupId, BuiltIn.NumWorkgroups],
    WORKGROUP,
    Input,
    'vec3<i32>',
  ],
  [[BuiltIn.LocalInvocationIndex, BuiltIn.SubgroupId, BuiltIn.NumSubgroups], WORKGROUP, Input, 'i32'],
  [[BuiltIn.LaunchIdKHR, BuiltIn.LaunchSizeKHR], onlyIn(...RAY_STAGES), Input, 'vec3<i32>'],
  [[BuiltIn.WorldRayOriginKHR, BuiltIn.WorldRayDirectionKHR], RAY, Input, 'vec3<f32>'],
  [[BuiltIn.RayTminKHR, BuiltIn.RayTmaxKHR], RAY, Input, 'f32'],
  [[BuiltIn.ObjectRayOriginKHR, BuiltIn.ObjectRayDirectionKHR], HIT, Input, 'vec3<f32>'],
  [[BuiltIn.InstanceId, BuiltIn.InstanceCustomIndexKHR, BuiltIn.RayGeometryIndexKHR], HIT, Input, 'i32'],
];

/** Vulkan gives the common built-in variables to some stages only, each with one type. */
export function checkBuiltIns(check: Verification, reach: Reach): void {
  const { ir } = check;
  for (const inst of check.withOpcode(Op.Variable)) {
    const variable = ir.id(inst);
    const builtIn = decorationValue(ir, variable, Decoration.BuiltIn);
    const row = builtIn !== undefined && BUILT_INS.find(([builtIns]) => builtIns.includes(builtIn));
    if (!row) continue;
    const [, limit, storage, wanted] = row;
    const subject = `the built-in ${enumerantName(Kind.BuiltIn, builtIn)}`;
    const type = describeType(ir, pointeeOf(ir, ir.type(inst)));
    if (storage !== undefined && (storage as number) !== ir.literal(inst, 0))
      check.report(inst, `${subject} must be an ${storageName(storage)}`);
    else if (wanted && wanted !== type.replace('u32', 'i32'))
      check.report(inst, `${subject} must be ${wanted}, not ${type}`);
    else ir.users(variable).every((user) => expectStages(check, reach, user, subject, limit));
  }
}
