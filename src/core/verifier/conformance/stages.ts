import { WORKGROUP_STAGES } from '../../analysis/workgroup';
import { integerValue } from '../../ir/constants';
import type { Inst } from '../../ir/handles';
import { imageOf } from '../../ir/image-types';
import { storageClassOf } from '../../ir/types';
import { Version } from '../../spirv/binary';
import { Capability, ExecutionModel as Model, Kind, Op, Scope, StorageClass } from '../../spirv/generated/enums';
import { enumerantName, opName } from '../../spirv/grammar';
import { BARRIER_STAGES } from '../../spirv/lowest-version';
import { range } from '../../spirv/opcodes';
import { anyOf, storageName } from '../utils/describe';
import type { Verification } from '../utils/verification';
import { SYNCHRONIZING_OPS } from '../well-formed/synchronization';
import type { Reach, Stage } from './reach';

/** Says what a stage lacks, completing "needs". */
export type Limit = (stage: Stage) => string | false;

export function onlyIn(...models: Model[]): Limit {
  return ({ model }) => !models.includes(model) && `a ${anyOf(Kind.ExecutionModel, models)} stage`;
}

export const TESSELLATION = [Model.TessellationControl, Model.TessellationEvaluation];
export const RAY_STAGES = range<Model>(Model.RayGenerationKHR, Model.CallableKHR);
const TRACING = [Model.RayGenerationKHR, Model.ClosestHitKHR, Model.MissKHR];
export const FRAGMENT = onlyIn(Model.Fragment);
const COOPERATING = onlyIn(...WORKGROUP_STAGES, Model.TessellationControl);
const QUAD_STAGES = onlyIn(Model.Fragment, Model.GLCompute, Model.TaskEXT, Model.MeshEXT);

const DERIVATIVES: Limit = (stage) =>
  QUAD_STAGES(stage) ||
  (stage.model !== Model.Fragment && !stage.hasDerivativeGroups && 'a Fragment stage or a DerivativeGroup mode');

const OPCODE_LIMITS: readonly (readonly [readonly Op[], Limit])[] = [
  [[Op.Kill, Op.TerminateInvocation, Op.DemoteToHelperInvocation, Op.IsHelperInvocationEXT], FRAGMENT],
  [
    [
      ...range(Op.DPdx, Op.FwidthCoarse),
      Op.ImageQueryLod,
      Op.ImageSampleImplicitLod,
      Op.ImageSampleDrefImplicitLod,
      Op.ImageSampleProjImplicitLod,
      Op.ImageSampleProjDrefImplicitLod,
      Op.ImageSparseSampleImplicitLod,
      Op.ImageSparseSampleDrefImplicitLod,
    ],
    DERIVATIVES,
  ],
  [
    [Op.BeginInvocationInterlockEXT, Op.EndInvocationInterlockEXT],
    (stage) => FRAGMENT(stage) || (!stage.hasInterlock && 'an interlock mode'),
  ],
  [range(Op.EmitVertex, Op.EndStreamPrimitive), onlyIn(Model.Geometry)],
  [[Op.EmitMeshTasksEXT], onlyIn(Model.TaskEXT)],
  [[Op.SetMeshOutputsEXT], onlyIn(Model.MeshEXT)],
  [[Op.TraceRayKHR], onlyIn(...TRACING)],
  [[Op.ExecuteCallableKHR], onlyIn(...TRACING, Model.CallableKHR)],
  [[Op.ReportIntersectionKHR], onlyIn(Model.IntersectionKHR)],
  [[Op.IgnoreIntersectionKHR, Op.TerminateRayKHR], onlyIn(Model.AnyHitKHR)],
  [[Op.ReorderThreadWithHintNV, Op.ReorderThreadWithHitObjectNV], onlyIn(Model.RayGenerationKHR)],
];

const STORAGE_LIMITS: ReadonlyMap<StorageClass, Limit> = new Map([
  [StorageClass.RayPayloadKHR, onlyIn(...TRACING)],
  [StorageClass.IncomingRayPayloadKHR, onlyIn(Model.AnyHitKHR, Model.ClosestHitKHR, Model.MissKHR)],
  [StorageClass.HitAttributeKHR, onlyIn(Model.IntersectionKHR, Model.AnyHitKHR, Model.ClosestHitKHR)],
  [StorageClass.CallableDataKHR, onlyIn(...TRACING, Model.CallableKHR)],
  [StorageClass.IncomingCallableDataKHR, onlyIn(Model.CallableKHR)],
  [StorageClass.ShaderRecordBufferKHR, onlyIn(...RAY_STAGES)],
  [StorageClass.TaskPayloadWorkgroupEXT, onlyIn(Model.TaskEXT, Model.MeshEXT)],
]);
const VULKAN_STORAGE_LIMITS: ReadonlyMap<StorageClass, Limit> = new Map([
  ...STORAGE_LIMITS,
  [StorageClass.Workgroup, onlyIn(...WORKGROUP_STAGES)],
  [
    StorageClass.Output,
    ({ model }) => (model === Model.GLCompute || RAY_STAGES.includes(model)) && 'a stage that has outputs',
  ],
]);

/** Returns whether every stage that runs the instruction is within the limit. */
export function expectStages(check: Verification, reach: Reach, inst: Inst, subject: string, limit: Limit): boolean {
  for (const [stage, entry] of reach.stagesOf(inst)) {
    const need = limit(stage);
    if (!need) continue;
    const name = enumerantName(Kind.ExecutionModel, stage.model);
    // A stage that is newer than the grammar may do anything.
    if (name === String(stage.model)) continue;
    check.report(inst, `${subject} needs ${need}, but the ${name} entry point %${entry} reaches it`);
    return false;
  }
  return true;
}

/** No entry point reaches an instruction, a scope or a storage class that its stage lacks. */
export function checkStages(check: Verification, reach: Reach): void {
  const { ir } = check;
  for (const [ops, limit] of OPCODE_LIMITS)
    for (const op of ops) for (const inst of check.withOpcode(op)) expectStages(check, reach, inst, opName(op), limit);
  for (const op of SYNCHRONIZING_OPS) for (const inst of check.withOpcode(op)) checkScopes(check, reach, inst);
  for (const inst of check.withOpcode(Op.ImageRead)) {
    if (imageOf(ir, inst)?.dim === 'SubpassData') expectStages(check, reach, inst, 'a read of SubpassData', FRAGMENT);
  }
  for (const inst of check.has(Capability.RayTracingKHR) ? check.withOpcode(Op.Store) : []) {
    if (storageClassOf(ir, ir.typeOf(ir.arg(inst, 0))) === StorageClass.HitAttributeKHR)
      expectStages(check, reach, inst, 'a store to a hit attribute', onlyIn(Model.IntersectionKHR));
  }
  for (const inst of check.withOpcode(Op.Variable)) {
    const storage: StorageClass = ir.literal(inst, 0);
    const limit = (check.isVulkan ? VULKAN_STORAGE_LIMITS : STORAGE_LIMITS).get(storage);
    const subject = limit && `${storageName(storage)} storage`;
    if (subject) ir.users(ir.id(inst)).every((user) => expectStages(check, reach, user, subject, limit));
  }
  for (const func of check.isVulkan ? reach.calls.recursions(reach.entryPoints.map(({ func }) => func)).keys() : [])
    check.report(ir.def(func), `function %${func} is recursive, which Vulkan does not allow`);
}

function checkScopes(check: Verification, reach: Reach, inst: Inst): void {
  const { ir } = check;
  const op = ir.op(inst);
  if (op === Op.ControlBarrier && ir.version < (Version.V1_3 as number)) {
    if (!expectStages(check, reach, inst, 'before SPIR-V 1.3, OpControlBarrier', onlyIn(...BARRIER_STAGES))) return;
  }
  if (!check.isVulkan) return;
  const memory = integerValue(ir, ir.arg(inst, op === Op.MemoryBarrier ? 0 : 1));
  if (op === Op.ControlBarrier && integerValue(ir, ir.arg(inst, 0)) === Scope.Workgroup)
    expectStages(check, reach, inst, 'a barrier of Workgroup scope', COOPERATING);
  else if (memory === Scope.Workgroup) expectStages(check, reach, inst, 'the Workgroup memory scope', COOPERATING);
  if (memory === Scope.ShaderCallKHR) expectStages(check, reach, inst, 'the ShaderCall scope', onlyIn(...RAY_STAGES));
}
