import { BuiltIn, ExecutionModel, Kind, StorageClass } from '../../../spirv/generated/enums';
import { enumerantName } from '../../../spirv/grammar';
import type { Scalar } from '../text/code';

export interface BuiltInVariable {
  readonly name: string;
  /** For an integer, the type that GLSL gives it. */
  readonly scalar?: Scalar;
  readonly extension?: string;
}

/** By extension: `SPIR-V's name[=GLSL's name][:i|:u]`. GLSL's is by default the same, with ID for Id and EXT for KHR. */
const TABLE: Readonly<Record<string, string>> = {
  '': `Position PointSize ClipDistance CullDistance VertexId:i InstanceId:i PrimitiveId:i InvocationId:i Layer:i
    ViewportIndex:i TessLevelOuter TessLevelInner TessCoord PatchVertices=PatchVerticesIn:i FragCoord PointCoord
    FrontFacing SampleId:i SamplePosition SampleMask:i FragDepth HelperInvocation NumWorkgroups=NumWorkGroups:u
    WorkgroupSize=WorkGroupSize:u WorkgroupId=WorkGroupID:u LocalInvocationId:u GlobalInvocationId:u
    LocalInvocationIndex:u VertexIndex:i InstanceIndex:i BaseVertex:i BaseInstance:i DrawIndex=DrawID:i
    LaunchIdKHR:u LaunchSizeKHR:u WorldRayOriginKHR WorldRayDirectionKHR ObjectRayOriginKHR ObjectRayDirectionKHR
    RayTminKHR RayTmaxKHR InstanceCustomIndexKHR:i ObjectToWorldKHR WorldToObjectKHR HitKindKHR:u IncomingRayFlagsKHR:u
    RayGeometryIndexKHR=GeometryIndexEXT:i PrimitivePointIndicesEXT:u PrimitiveLineIndicesEXT:u
    PrimitiveTriangleIndicesEXT:u CullPrimitiveEXT`,
  KHR_shader_subgroup_basic:
    'SubgroupSize:u NumSubgroups:u SubgroupId:u SubgroupLocalInvocationId=SubgroupInvocationID:u',
  KHR_shader_subgroup_ballot: 'SubgroupEqMask:u SubgroupGeMask:u SubgroupGtMask:u SubgroupLeMask:u SubgroupLtMask:u',
  EXT_multiview: 'ViewIndex:i',
  EXT_device_group: 'DeviceIndex:i',
  EXT_fragment_shading_rate: 'PrimitiveShadingRateKHR:i ShadingRateKHR:i',
  EXT_fragment_shader_barycentric: 'BaryCoordKHR BaryCoordNoPerspKHR',
  EXT_fragment_invocation_density: 'FragSizeEXT:i FragInvocationCountEXT:i',
  ARB_shader_stencil_export: 'FragStencilRefEXT=FragStencilRefARB:i',
  EXT_ray_tracing_position_fetch: 'HitTriangleVertexPositionsKHR',
  EXT_ray_cull_mask: 'CullMaskKHR:u',
  NV_conservative_raster_underestimation: 'FullyCoveredEXT=FragFullyCoveredNV',
};

const VARIABLES = new Map(
  Object.entries(TABLE).flatMap(([extension, entries]) =>
    entries.split(/\s+/).map((entry): [string, BuiltInVariable] => {
      const [names, sign] = entry.split(':');
      const [name, ...given] = names.split('=');
      const inGlsl = given.at(0) ?? name.replace(/Id(?=KHR|$)/, 'ID').replace(/KHR$/, 'EXT');
      const scalar = sign === 'i' ? 'int' : sign === 'u' ? 'uint' : undefined;
      return [name, { name: `gl_${inGlsl}`, scalar, extension: extension || undefined }];
    }),
  ),
);

/** GLSL declares these `mediump`, whatever the module says. */
export const MEDIUM_BUILT_INS: readonly BuiltIn[] = [BuiltIn.SubgroupSize, BuiltIn.SubgroupLocalInvocationId];

export function builtInVariable(builtIn: BuiltIn, storage?: StorageClass, model?: ExecutionModel): BuiltInVariable {
  const name = enumerantName(Kind.BuiltIn, builtIn);
  const variable = VARIABLES.get(name) ?? { name: `__${name}` };
  const isInput = storage === StorageClass.Input;
  const takesIn =
    builtIn === BuiltIn.SampleMask || (builtIn === BuiltIn.PrimitiveId && model === ExecutionModel.Geometry);
  if (isInput && takesIn) return { ...variable, name: `${variable.name}In` };
  const isEarly = model === ExecutionModel.Vertex || model === ExecutionModel.TessellationEvaluation;
  const picksTarget = builtIn === BuiltIn.Layer || builtIn === BuiltIn.ViewportIndex;
  return isEarly && picksTarget ? { ...variable, extension: 'ARB_shader_viewport_layer_array' } : variable;
}

/** The array of blocks in which GLSL has a built-in that a stage has once for each vertex or primitive. */
export function arrayHolding(builtIn: BuiltIn, storage?: StorageClass, model?: ExecutionModel): string | undefined {
  const isOfVertex = builtIn <= BuiltIn.CullDistance;
  const isInput = storage === StorageClass.Input;
  if (model === ExecutionModel.MeshEXT && !isInput) {
    const isIndices = builtIn >= BuiltIn.PrimitivePointIndicesEXT && builtIn <= BuiltIn.PrimitiveTriangleIndicesEXT;
    return isOfVertex ? 'gl_MeshVerticesEXT' : isIndices ? undefined : 'gl_MeshPrimitivesEXT';
  }
  if (!isOfVertex || model === ExecutionModel.Fragment) return undefined;
  return isInput ? 'gl_in' : model === ExecutionModel.TessellationControl ? 'gl_out' : undefined;
}
