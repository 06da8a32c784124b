import { ExecutionModel as Model } from '../../../../core/spirv/generated/enums';
import type { Binding, Layout } from '../../../../core/tools/gpu/layout';
import { RAY_STAGES, type PipelinePlan } from '../../../../core/tools/gpu/plan';
import type { StageCode } from '../../../../core/tools/gpu/stage-writer';
import { struct, type Handle } from './api';
import type { Device } from './device';
import { graphicsStateOf } from './graphics-state';

export const STAGE_BITS: Readonly<Partial<Record<Model, number>>> = {
  [Model.Vertex]: 0x1,
  [Model.TessellationControl]: 0x2,
  [Model.TessellationEvaluation]: 0x4,
  [Model.Geometry]: 0x8,
  [Model.Fragment]: 0x10,
  [Model.GLCompute]: 0x20,
  [Model.TaskEXT]: 0x40,
  [Model.TaskNV]: 0x40,
  [Model.MeshEXT]: 0x80,
  [Model.MeshNV]: 0x80,
  [Model.RayGenerationKHR]: 0x100,
  [Model.AnyHitKHR]: 0x200,
  [Model.ClosestHitKHR]: 0x400,
  [Model.MissKHR]: 0x800,
  [Model.IntersectionKHR]: 0x1000,
  [Model.CallableKHR]: 0x2000,
};
const ALL_STAGES = 0x7fffffff;
const DESCRIPTOR_TYPES: Readonly<Record<Binding['kind'], number>> = {
  sampler: 0,
  'combined-image-sampler': 1,
  'sampled-image': 2,
  'storage-image': 3,
  'uniform-texel-buffer': 4,
  'storage-texel-buffer': 5,
  'uniform-buffer': 6,
  'storage-buffer': 7,
  'input-attachment': 10,
  'acceleration-structure': 1000150000,
};
const CAPTURE_STATISTICS = 0x40;
const CAPTURE_CODE = 0x80;
const NO_HANDLE = 0n;
const NO_SHADER = 0xffffffff;
const GROUP_TYPES = { general: 0, triangles: 1, procedural: 2 };

struct('Binding', 'uint32 binding, uint32 type, uint32 count, uint32 stages, void* samplers');
const setLayoutInfo = struct('SetLayoutInfo', 'uint32 flags, uint32 count, Binding* bindings', 32);
struct('PushRange', 'uint32 stages, uint32 offset, uint32 size');
const layoutInfo = struct(
  'LayoutInfo',
  'uint32 flags, uint32 count, uint64* sets, uint32 rangeCount, PushRange* ranges',
  30,
);
const moduleInfo = struct('ModuleInfo', 'uint32 flags, size_t size, void* code', 16);
const stageInfo = struct('Stage', 'uint32 flags, uint32 stage, uint64 module, str name, void* specialization', 18);
const computeInfo = struct('ComputeInfo', 'uint32 flags, Stage stage, uint64 layout, uint64 base, int32 baseIndex', 29);
const graphicsInfo = struct(
  'GraphicsInfo',
  'uint32 flags, uint32 count, Stage* stages, void* vertexInput, void* inputAssembly, void* tessellation, void* viewport, ' +
    'void* rasterization, void* multisample, void* depthStencil, void* colourBlend, void* dynamicState, uint64 layout, ' +
    'uint64 renderPass, uint32 subpass, uint64 base, int32 baseIndex',
  28,
);
const groupInfo = struct(
  'Group',
  'uint32 type, uint32 general, uint32 closestHit, uint32 anyHit, uint32 intersection, void* replayHandle',
  1000150016,
);
const rayInfo = struct(
  'RayInfo',
  'uint32 flags, uint32 count, Stage* stages, uint32 groupCount, Group* groups, uint32 maxDepth, void* libraries, ' +
    'void* libraryInterface, void* dynamicState, uint64 layout, uint64 base, int32 baseIndex',
  1000150015,
);

/** Without a pipeline cache, from which a driver would have no statistics to give. */
export async function createPipeline(device: Device, plan: PipelinePlan, withCode: boolean): Promise<Handle> {
  const shaders = [...plan.neighbours, plan.own];
  const stages = shaders.map((shader) => stageOf(device, shader));
  const common = {
    flags: CAPTURE_STATISTICS | (withCode ? CAPTURE_CODE : 0),
    layout: createLayout(device, plan.layout),
  };
  const create = async (name: string, ...args: unknown[]): Promise<Handle> =>
    device.adopt('Pipeline', await device.calls.obtainAside(name, device.handle, NO_HANDLE, ...args, null));
  if (plan.graphics) {
    const state = graphicsStateOf(device, plan.graphics, plan.layout);
    return create(
      'CreateGraphicsPipelines',
      1,
      graphicsInfo.pointer({ ...common, ...state, count: stages.length, stages }),
    );
  }
  if (!RAY_STAGES.includes(plan.own.model))
    return create('CreateComputePipelines', 1, computeInfo.pointer({ ...common, stage: stages[0] }));
  const groups = shaders.map(({ model }, index) => groupOf(model, index));
  const info = { ...common, count: stages.length, stages, groupCount: groups.length, groups, maxDepth: 1 };
  return create('CreateRayTracingPipelinesKHR', NO_HANDLE, 1, rayInfo.pointer(info));
}

function stageOf(device: Device, { model, entryName, words }: StageCode): object {
  const module = device.create('ShaderModule', moduleInfo.pointer({ size: words.byteLength, code: words }));
  return stageInfo.with({ stage: STAGE_BITS[model], module, name: entryName });
}

function groupOf(model: Model, index: number): object {
  const role =
    model === Model.ClosestHitKHR
      ? { type: GROUP_TYPES.triangles, closestHit: index }
      : model === Model.AnyHitKHR
        ? { type: GROUP_TYPES.triangles, anyHit: index }
        : model === Model.IntersectionKHR
          ? { type: GROUP_TYPES.procedural, intersection: index }
          : { type: GROUP_TYPES.general, general: index };
  return groupInfo.with({
    general: NO_SHADER,
    closestHit: NO_SHADER,
    anyHit: NO_SHADER,
    intersection: NO_SHADER,
    ...role,
  });
}

function createLayout(device: Device, { bindings: all }: Layout): Handle {
  const count = all.reduce((end, { set }) => Math.max(end, set + 1), 0);
  const sets = Array.from({ length: count }, (_, index) => {
    const bindings = all
      .filter(({ set }) => set === index)
      .map(({ binding, kind, count }) => {
        const stages = kind === 'input-attachment' ? STAGE_BITS[Model.Fragment] : ALL_STAGES;
        return { binding, type: DESCRIPTOR_TYPES[kind], count, stages };
      });
    return device.create('DescriptorSetLayout', setLayoutInfo.pointer({ count: bindings.length, bindings }));
  });
  const ranges = { stages: ALL_STAGES, size: device.physical.maxPushConstantBytes };
  return device.create('PipelineLayout', layoutInfo.pointer({ count, sets, rangeCount: 1, ranges }));
}
