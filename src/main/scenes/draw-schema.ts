// The `draw` and `dispatch` of a scene file. The terms are Vulkan's, and formats go by their VkFormat names.
import { z } from 'zod';
import { BLEND_FACTORS, BLEND_OPS, CULL_MODES, TOPOLOGIES } from '../../core/exec/resources/draw';
import { COMPARISONS } from '../../core/exec/textures/sampler';
import { parseFormat } from '../../core/tools/picture/formats';

/** It keeps the rasterizer's fixed-point products exact. */
const MAX_VIEWPORT = 16_384;

const file = z.string().min(1);
const whole = z.uint32();
const colour = z.array(z.number()).length(4);
const extent = z.number().min(-MAX_VIEWPORT).max(MAX_VIEWPORT);
const depthBound = z.number().optional();
const format = z.string().refine(parseFormat, 'expected an uncompressed VkFormat, such as R32G32B32_SFLOAT');

const attribute = z.strictObject({
  location: whole,
  file,
  format,
  offset: whole.optional(),
  stride: whole.optional().describe("The default is the format's size."),
  divisor: whole.optional().describe('With it the attribute advances once in so many instances, or never for 0.'),
});

const rawMesh = z.strictObject({
  topology: z.enum(TOPOLOGIES).optional().describe('The default is triangle-list.'),
  count: whole.describe('Of vertices, or of indices if there are any.'),
  first: whole.optional().describe('The first vertex, or index.'),
  baseVertex: z.int32().optional(),
  instances: whole.optional(),
  firstInstance: whole.optional(),
  indices: z.strictObject({ file, type: z.enum(['uint8', 'uint16', 'uint32']), offset: whole.optional() }).optional(),
  restart: z.boolean().optional().describe('Whether an index with all bits set starts a new strip or fan.'),
  attributes: z.array(attribute).max(64).optional(),
});

const equation = z.strictObject({
  src: z.enum(BLEND_FACTORS),
  dst: z.enum(BLEND_FACTORS),
  op: z.enum(BLEND_OPS).optional(),
});

const depth = z
  .strictObject({
    compare: z.enum(COMPARISONS).describe('The default is less-or-equal.'),
    write: z.boolean().describe('The default is true.'),
    clamp: z.boolean(),
    bias: z.strictObject({ constant: z.number(), slope: z.number(), clamp: z.number() }).partial(),
    bits: z.literal([16, 24, 32]).describe('16 and 24 are UNORM. The default, 32, is a float.'),
    clear: z.number().describe('The default is 1.'),
    file: file.describe('An image with the earlier depth in R.'),
  })
  .partial();

const target = z
  .strictObject({
    file: file.describe(
      'The earlier colours. For an sRGB format an 8-bit image holds them encoded, and any other linear.',
    ),
    format: format.describe('A VkFormat; by default floats. The picture holds what it stores, so sRGB stays encoded.'),
    location: whole.describe('Of the output that is shown. The default is the lowest.'),
    clear: colour,
  })
  .partial();

export const drawSchema = z
  .strictObject({
    mesh: z
      .union([file, rawMesh])
      .describe('quad, sphere or cube, which reach from -1 to 1; a .gltf or .glb file; or raw buffers.'),
    attributes: z
      .record(z.string(), z.string())
      .describe("glTF's attribute for a vertex input, by its name or location, where the guess is wrong."),
    cull: z.enum(CULL_MODES).describe('The default is none.'),
    frontFace: z.enum(['ccw', 'cw']).describe('The default is ccw.'),
    viewport: z
      .tuple([extent, extent, extent.positive(), extent, depthBound, depthBound])
      .describe('x, y, width, a height that may be negative, and perhaps the least and greatest depth.'),
    scissor: z.tuple([whole, whole, whole, whole]).describe('x, y, width and height.'),
    depth,
    blend: z.strictObject({ color: equation, alpha: equation.optional(), constant: colour.optional() }),
    writeMask: z.string().regex(/^r?g?b?a?$/, 'expected some of the letters rgba, in that order'),
    target: z.union([file, target]),
  })
  .partial()
  .describe("In Vulkan's terms. A fragment shader that is alone takes only the scissor, blend, writeMask and target.");

export const dispatchSchema = z
  .strictObject({
    groups: z.array(whole).min(1).max(3).describe('By default they cover the image.'),
    show: z.string().describe('The storage image, named as in `bind`. The default is the first that is written.'),
    layer: whole.describe('Its layer or slice.'),
  })
  .partial();

export type DrawDescription = z.infer<typeof drawSchema>;
