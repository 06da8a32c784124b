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

const rawMesh = z.strictObject({
  topology: z.enum(TOPOLOGIES).optional(),
  count: whole.describe('Of vertices, or of indices if there are any. Likewise first.'),
  first: whole.optional(),
  baseVertex: z.int32().optional(),
  instances: whole.optional(),
  firstInstance: whole.optional(),
  indices: z.strictObject({ file, type: z.enum(['uint8', 'uint16', 'uint32']), offset: whole.optional() }).optional(),
  restart: z.boolean().optional(),
  attributes: z
    .array(
      z.strictObject({
        location: whole,
        file,
        format,
        offset: whole.optional(),
        stride: whole.optional().describe("The default is the format's size."),
        divisor: whole.optional().describe('With it the attribute advances by instance.'),
      }),
    )
    .max(64)
    .optional(),
});

const equation = z.strictObject({
  src: z.enum(BLEND_FACTORS),
  dst: z.enum(BLEND_FACTORS),
  op: z.enum(BLEND_OPS).optional(),
});

export const drawSchema = z.strictObject({
  mesh: z.union([file, rawMesh]).optional().describe('quad, sphere, cube, a glTF file, or raw buffers.'),
  attributes: z
    .record(z.string(), z.string())
    .optional()
    .describe('Such as { "inColour": "NORMAL", "2": "TEXCOORD_1" }.'),
  cull: z.enum(CULL_MODES).optional(),
  frontFace: z.enum(['ccw', 'cw']).optional(),
  viewport: z.tuple([extent, extent, extent.positive(), extent, depthBound, depthBound]).optional(),
  scissor: z.tuple([whole, whole, whole, whole]).optional(),
  depth: z
    .strictObject({
      compare: z.enum(COMPARISONS).optional(),
      write: z.boolean().optional(),
      clamp: z.boolean().optional(),
      bias: z.strictObject({ constant: z.number(), slope: z.number(), clamp: z.number() }).partial().optional(),
      bits: z.literal([16, 24, 32]).optional(),
      clear: z.number().optional(),
      file: file.optional().describe('An image with the earlier depth in R.'),
    })
    .optional()
    .describe('Without a depth test: { "compare": "always", "write": false }.'),
  blend: z.strictObject({ color: equation, alpha: equation.optional(), constant: colour.optional() }).optional(),
  writeMask: z
    .string()
    .regex(/^r?g?b?a?$/, 'expected some of the letters rgba, in that order')
    .optional(),
  target: z
    .union([file, z.strictObject({ file, format, location: whole, clear: colour }).partial()])
    .optional()
    .describe(
      'file has the earlier colours. For an sRGB format an 8-bit image holds them as stored, and any other linear.',
    ),
});

export const dispatchSchema = z.strictObject({
  groups: z.array(whole).min(1).max(3).optional(),
  show: z.string().optional().describe('The storage image, named as in bind.'),
  layer: whole.optional().describe('Its layer or slice.'),
});

export type DrawDescription = z.infer<typeof drawSchema>;
