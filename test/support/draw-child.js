// Runs the draws and dispatches of draw.ts.
import { describe, FORMATS, GENERAL, Image, USAGE } from './draw-images.js';
import {
  ALL_STAGES,
  COMPUTE,
  device,
  makeBuffer,
  makeComputePipeline,
  makeSet,
  obtain,
  serve,
  stageOf,
  struct,
  submit,
} from './vulkan-device.js';

/** @typedef {import('./draw').Draw & { enums: import('./draw-images').Enums }} Draw */
/** @typedef {(name: string, ...args: unknown[]) => void} Command */

const TOPOLOGIES = ['points', 'lines', 'line-strip', 'triangles', 'triangle-strip', 'triangle-fan'];
const CULL_MODES = ['none', 'front', 'back', 'both'];
const [VERTEX_STAGE, FRAGMENT_STAGE, GRAPHICS, ALL_CHANNELS, UINT32_INDICES] = [1, 0x10, 0, 0xf, 1];

const vertexInput = struct(
  'VertexInput',
  'uint32 flags, uint32 bindingCount, uint32* bindings, uint32 count, uint32* attributes',
  19,
);
const assembly = struct('Assembly', 'uint32 flags, uint32 topology, uint32 restarts', 20);
const viewports = struct(
  'Viewports',
  'uint32 flags, uint32 count, float* viewport, uint32 scissorCount, int32* scissor',
  22,
);
const rasterization = struct(
  'Rasterization',
  'uint32 flags, uint32 clampsDepth, uint32 discards, uint32 polygonMode, uint32 cull, uint32 isClockwise, uint32[4] depthBias, float lineWidth',
  23,
);
const multisampling = struct(
  'Multisampling',
  'uint32 flags, uint32 samples, uint32[2] shading, void* mask, uint32[2] alpha',
  24,
);
const depthState = struct(
  'DepthState',
  'uint32 flags, uint32 tests, uint32 writes, uint32 compare, uint32[18] stencilAndBounds',
  25,
);
const blending = struct(
  'Blending',
  'uint32 flags, uint32[2] logic, uint32 count, uint32* attachments, float[4] constants',
  26,
);
const targetFormats = struct(
  'TargetFormats',
  'uint32 views, uint32 count, uint32* colours, uint32 depth, uint32 stencil',
  1000044002,
);
const graphicsInfo = struct(
  'GraphicsInfo',
  'uint32 flags, uint32 count, StageInfo* stages, void* input, void* assembly, void* tessellation, void* viewports, void* rasterization, void* multisampling, void* depth, void* blending, void* dynamic, uint64 layout, uint64 pass, uint32 subpass, uint64 base, int32 baseIndex',
  28,
);
const attachment = struct(
  'Attachment',
  'uint64 view, uint32 layout, uint32 resolve, uint64 resolveView, uint32 resolveLayout, uint32 load, uint32 store, float[4] clear',
  1000044001,
);
const renderingInfo = struct(
  'RenderingInfo',
  'uint32 flags, int32[4] area, uint32 layers, uint32 views, uint32 count, void* colours, void* depth, void* stencil',
  1000044000,
);

/** @type {(draw: Draw, layout: bigint) => bigint} */
function makeGraphicsPipeline(draw, layout) {
  const { size, attributes = [], depth, blend, viewport = [0, 0, ...size, 0, 1], scissor = [0, 0, ...size] } = draw;
  const factors = blend ? [1, ...blend.colour, ...blend.alpha] : Array(7).fill(0);
  const info = graphicsInfo({
    pNext: targetFormats({ count: 1, colours: [FORMATS.float], depth: FORMATS.depth }),
    count: 2,
    stages: [stageOf(VERTEX_STAGE, draw.vertex), stageOf(FRAGMENT_STAGE, draw.fragment)],
    input: vertexInput({
      bindingCount: attributes.length,
      bindings: attributes.flatMap(({ components, isPerInstance = false }, i) => [
        i,
        4 * components,
        Number(isPerInstance),
      ]),
      count: attributes.length,
      attributes: attributes.flatMap(({ location, components }, i) => [
        location,
        i,
        FORMATS.r32f + 3 * (components - 1),
        0,
      ]),
    }),
    assembly: assembly({ topology: TOPOLOGIES.indexOf(draw.topology ?? 'triangles') }),
    viewports: viewports({ count: 1, viewport, scissorCount: 1, scissor }),
    rasterization: rasterization({
      clampsDepth: Number(depth?.clamp === true),
      cull: CULL_MODES.indexOf(draw.cull ?? 'none'),
      isClockwise: Number(draw.frontFace === 'clockwise'),
      lineWidth: 1,
    }),
    multisampling: multisampling({ samples: 1 }),
    depth: depthState({
      tests: Number(depth !== undefined),
      writes: Number(depth?.write ?? true),
      compare: draw.enums.COMPARISONS.indexOf(depth?.compare ?? 'less'),
    }),
    blending: blending({
      count: 1,
      attachments: [...factors, ALL_CHANNELS],
      constants: blend?.constants ?? [0, 0, 0, 0],
    }),
    layout,
  });
  return obtain('CreateGraphicsPipelines', device, 0n, 1, info, null);
}

/** @type {(draw: Draw, layout: bigint, bind: (command: Command, bindPoint: number) => void) => object} */
function render(draw, layout, bind) {
  const { size, attributes = [], indices, count = 3, instances = 1 } = draw;
  const [width, height] = size;
  const shape = /** @type {const} */ ({ dimension: '2d', width, height, depth: 1, layers: 1 });
  const [colour, depth] = [new Image(shape, FORMATS.float, USAGE.colour), new Image(shape, FORMATS.depth, USAGE.depth)];
  colour.upload(draw.target ?? new Float32Array(width * height * 4));
  depth.upload(new Float32Array(width * height).fill(draw.depth?.clear ?? 1));
  submit((command) => {
    const [colours, depths] = [colour, depth].map(({ view }) => attachment({ view, layout: GENERAL }));
    command('BeginRendering', renderingInfo({ area: [0, 0, ...size], layers: 1, count: 1, colours, depth: depths }));
    command('BindPipeline', GRAPHICS, makeGraphicsPipeline(draw, layout));
    bind(command, GRAPHICS);
    attributes.forEach(({ values }, i) =>
      command('BindVertexBuffers', i, 1, BigUint64Array.of(makeBuffer(values).handle), BigUint64Array.of(0n)),
    );
    if (indices) {
      command('BindIndexBuffer', makeBuffer(indices).handle, 0n, UINT32_INDICES);
      command('DrawIndexed', indices.length, instances, 0, 0, 0);
    } else command('Draw', count, instances, 0, 0);
    command('EndRendering');
  });
  return { colour: new Float32Array(colour.download()), depth: new Float32Array(depth.download()) };
}

await serve((/** @type {Draw | (import('./draw').ComputeDispatch & Pick<Draw, 'enums'>)} */ job) => {
  const { bindings = [], pushConstants } = job;
  const descriptors = bindings.map((bound) => ({
    binding: bound.binding,
    element: bound.element ?? 0,
    ...describe(bound, job.enums),
  }));
  const { sets, layout } = makeSet(descriptors);
  /** @type {(command: Command, bindPoint: number) => void} */
  const bind = (command, bindPoint) => {
    command('BindDescriptorSets', bindPoint, layout, 0, 1, sets, 0, null);
    if (pushConstants) command('PushConstants', layout, ALL_STAGES, 0, pushConstants.byteLength, pushConstants);
  };
  let targets = {};
  if ('compute' in job) {
    submit((command) => {
      command('BindPipeline', COMPUTE.bindPoint, makeComputePipeline(job.compute, layout));
      bind(command, COMPUTE.bindPoint);
      command('Dispatch', ...job.groups);
    });
  } else targets = render(job, layout, bind);
  const written = new Map(descriptors.flatMap(({ binding, read }) => (read ? [[binding, read()]] : [])));
  return { colour: new Float32Array(), depth: new Float32Array(), ...targets, written };
});
