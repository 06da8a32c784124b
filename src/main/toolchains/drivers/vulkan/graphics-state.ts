import type { GraphicsState, Topology } from '../../../../core/tools/gpu/graphics';
import type { Layout } from '../../../../core/tools/gpu/layout';
import type { Channel } from '../../../../core/tools/gpu/ports';
import { struct, type Handle } from './api';
import type { Device } from './device';

const TOPOLOGIES: Readonly<Record<Topology, number>> = {
  points: 0,
  lines: 1,
  triangles: 3,
  'lines with adjacency': 6,
  'triangles with adjacency': 8,
  patches: 10,
};
/** By bits and then by components, the UINT format. SINT and SFLOAT follow it. */
const FORMATS: Readonly<Record<number, readonly number[]>> = {
  16: [74, 81, 88, 95],
  32: [98, 101, 104, 107],
  64: [110, 113, 116, 119],
};
const FORMAT_STEPS = { uint: 0, int: 1, float: 2 };
const D32_SFLOAT = 126;
const D32_SFLOAT_S8_UINT = 130;
const LAYOUT_GENERAL = 1;
const UNUSED = { attachment: 0xffffffff };
const COMPARE_LESS = 1;
const COMPARE_ALWAYS = 7;
const STENCIL_REPLACE = 2;
const BLEND_ONE = 1;
const BLEND_SRC1_COLOR = 15;
const BLEND_SRC1_ALPHA = 17;
const RGBA = 0xf;
const VIEWPORT_AND_SCISSOR = [0, 1];
const ATTRIBUTE_BYTES = 16;

struct('VertexBinding', 'uint32 binding, uint32 stride, uint32 rate');
struct('VertexAttribute', 'uint32 location, uint32 binding, uint32 format, uint32 offset');
const vertexInput = struct(
  'VertexInput',
  'uint32 flags, uint32 bindingCount, VertexBinding* bindings, uint32 attributeCount, VertexAttribute* attributes',
  19,
);
const inputAssembly = struct('InputAssembly', 'uint32 flags, uint32 topology, uint32 restarts', 20);
const tessellation = struct('Tessellation', 'uint32 flags, uint32 patchVertices', 21);
const viewport = struct(
  'Viewport',
  'uint32 flags, uint32 count, void* viewports, uint32 scissorCount, void* scissors',
  22,
);
const rasterization = struct(
  'Rasterization',
  'uint32 flags, uint32 clamps, uint32 discards, uint32 polygonMode, uint32 cullMode, uint32 frontFace, uint32 hasBias, float[3] bias, float lineWidth',
  23,
);
const multisample = struct(
  'Multisample',
  'uint32 flags, uint32 samples, uint32 shadesSamples, float share, void* mask, uint32 alphaToCoverage, uint32 alphaToOne',
  24,
);
struct(
  'Stencil',
  'uint32 onFail, uint32 onPass, uint32 onDepthFail, uint32 compare, uint32 compareMask, uint32 writeMask, uint32 reference',
);
const depthStencil = struct(
  'DepthStencil',
  'uint32 flags, uint32 tests, uint32 writes, uint32 compare, uint32 testsBounds, uint32 testsStencil, Stencil front, Stencil back, float[2] bounds',
  25,
);
struct(
  'Blend',
  'uint32 blends, uint32 source, uint32 target, uint32 op, uint32 sourceAlpha, uint32 targetAlpha, uint32 alphaOp, uint32 writeMask',
);
const colourBlend = struct(
  'ColourBlend',
  'uint32 flags, uint32 hasLogicOp, uint32 logicOp, uint32 count, Blend* attachments, float[4] constants',
  26,
);
const dynamicState = struct('DynamicState', 'uint32 flags, uint32 count, uint32* states', 27);
struct(
  'Attachment',
  'uint32 flags, uint32 format, uint32 samples, uint32[4] loadsAndStores, uint32 initialLayout, uint32 finalLayout',
);
struct('Reference', 'uint32 attachment, uint32 layout');
struct(
  'Subpass',
  'uint32 flags, uint32 bindPoint, uint32 inputCount, Reference* inputs, uint32 colourCount, Reference* colours, void* resolves, Reference* depth, uint32 keptCount, void* kept',
);
const renderPassInfo = struct(
  'RenderPassInfo',
  'uint32 flags, uint32 count, Attachment* attachments, uint32 subpassCount, Subpass* subpasses, uint32 dependencyCount, void* dependencies',
  38,
);
const multiview = struct(
  'Multiview',
  'uint32 subpassCount, uint32* masks, uint32 dependencyCount, void* offsets, uint32 correlationCount, void* correlations',
  1000053000,
);

/** The members of VkGraphicsPipelineCreateInfo that are neither stages nor layout. */
export function graphicsStateOf(device: Device, state: GraphicsState, layout: Layout): Record<string, unknown> {
  const { attributes, colours, patchVertices, samples } = state;
  const stencil = { onPass: STENCIL_REPLACE, compare: COMPARE_ALWAYS, writeMask: 0xff };
  const dual = {
    blends: 1,
    source: BLEND_ONE,
    target: BLEND_SRC1_COLOR,
    sourceAlpha: BLEND_ONE,
    targetAlpha: BLEND_SRC1_ALPHA,
  };
  const blends = byIndex(colours, ({ location }) => location).map(() => ({
    ...(state.isDualSource && dual),
    writeMask: RGBA,
  }));
  return {
    vertexInput: vertexInput.pointer({
      bindingCount: 1,
      bindings: { stride: attributes.length * ATTRIBUTE_BYTES },
      attributeCount: attributes.length,
      attributes: attributes.map((attribute, index) => ({
        location: attribute.location,
        format: formatOf(attribute),
        offset: index * ATTRIBUTE_BYTES,
      })),
    }),
    inputAssembly: inputAssembly.pointer({ topology: TOPOLOGIES[state.topology] }),
    tessellation: patchVertices > 0 ? tessellation.pointer({ patchVertices }) : null,
    viewport: viewport.pointer({ count: 1, scissorCount: 1 }),
    rasterization: rasterization.pointer({ lineWidth: 1 }),
    multisample: multisample.pointer({ samples }),
    depthStencil: depthStencil.pointer({
      tests: 1,
      writes: 1,
      compare: COMPARE_LESS,
      ...(state.hasStencil && { testsStencil: 1, front: stencil, back: stencil }),
    }),
    colourBlend: colourBlend.pointer({ count: blends.length, attachments: blends }),
    dynamicState: dynamicState.pointer({ count: VIEWPORT_AND_SCISSOR.length, states: VIEWPORT_AND_SCISSOR }),
    renderPass: createRenderPass(device, state, layout),
  };
}

function createRenderPass(device: Device, state: GraphicsState, { inputAttachments }: Layout): Handle {
  const attachments: object[] = [];
  const attach = (format: number, samples = state.samples): object => ({
    attachment: attachments.push({ format, samples, initialLayout: LAYOUT_GENERAL, finalLayout: LAYOUT_GENERAL }) - 1,
    layout: LAYOUT_GENERAL,
  });
  const colours = byIndex(state.colours, ({ location }) => location).map((colour) =>
    colour ? attach(formatOf(colour)) : UNUSED,
  );
  const inputs = byIndex(inputAttachments, ({ index }) => index).map((input) =>
    attach(formatOf({ kind: 'float', bits: 16, count: 4 }), input?.isMultisampled ? state.samples : 1),
  );
  const depth = attach(state.hasStencil ? D32_SFLOAT_S8_UINT : D32_SFLOAT);
  return device.create(
    'RenderPass',
    renderPassInfo.pointer({
      pNext: state.views > 1 ? multiview.pointer({ subpassCount: 1, masks: [2 ** state.views - 1] }) : null,
      count: attachments.length,
      attachments,
      subpassCount: 1,
      subpasses: { inputCount: inputs.length, inputs, colourCount: colours.length, colours, depth },
    }),
  );
}

function formatOf({ kind, bits, count }: Omit<Channel, 'location'>): number {
  return FORMATS[bits][count - 1] + FORMAT_STEPS[kind];
}

function byIndex<Item>(items: readonly Item[], indexOf: (item: Item) => number): (Item | undefined)[] {
  const length = items.reduce((end, item) => Math.max(end, indexOf(item) + 1), 0);
  return Array.from({ length }, (_, index) => items.find((item) => indexOf(item) === index));
}
