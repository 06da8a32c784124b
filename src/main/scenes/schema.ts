// The scene file. resources/schemas/scene.schema.json is made from this, so the descriptions are the user's reference.
import { z } from 'zod';
import { InputError } from '../../core/base/errors';
import { inputToJson } from '../../core/exec/resources/input';
import type { NamedValue } from '../../core/exec/scenes';
import { ADDRESS_MODES, COMPARISONS, FILTERS } from '../../core/exec/textures/sampler';
import { MAX_IMAGE_SIDE } from '../images/texels/shape';
import { parseJsonFile } from '../platform/json-file';
import { inputSchema } from '../store/input-file';
import { dispatchSchema, drawSchema } from './draw-schema';
import { MAX_PICTURE_SIDE } from './options';

const file = z.string().min(1);
const filter = z.enum(FILTERS);
const address = z.enum(ADDRESS_MODES);
const side = z.int().min(1).max(MAX_PICTURE_SIDE);

const value: z.ZodType<NamedValue, NamedValue> = z
  .lazy(() =>
    z.union(
      [z.number(), z.boolean(), z.string(), z.array(value), z.record(z.string(), value)],
      'expected a number, a boolean, a string, a list or an object',
    ),
  )
  .meta({
    id: 'value',
    description:
      'A composite is a list of its parts, a list of all its scalars, or an object with some of its members. ' +
      'A matrix goes by columns. A string holds NaN, Infinity, a long integer, or bits such as 0x7f800000.',
  });

const set = z.record(z.string(), value);

const sampler = z
  .strictObject({
    filter: filter.describe('All three filters at once. The default is linear.'),
    magFilter: filter,
    minFilter: filter,
    mipFilter: filter,
    address: z
      .union([address, z.array(address).min(1).max(3)])
      .describe('For all axes, or each. The default is repeat.'),
    border: z.array(z.number()).length(4),
    lodBias: z.number(),
    minLod: z.number(),
    maxLod: z.number(),
    compare: z.enum(COMPARISONS).describe('For shadow lookups. The default is less-or-equal.'),
    unnormalized: z.boolean().describe('Whether coordinates count texels.'),
  })
  .partial();

const binding = z
  .strictObject({
    file: z
      .union([file, z.array(file).min(1).max(2048)])
      .describe(
        'An image (.png, .jpg, .exr, .ktx2, .dds), or the raw bytes of a buffer. ' +
          'A list of images gives the layers of an array, or the faces +X, -X, +Y, -Y, +Z, -Z of a cube.',
      ),
    srgb: z.boolean().describe('Whether 8-bit colours are sRGB. By default those of a PNG or JPEG are not.'),
    size: z
      .array(z.int().min(1).max(MAX_IMAGE_SIDE))
      .min(1)
      .max(3)
      .describe('In place of a file, an image of zeros: its width, height, and depth or layers.'),
    sampler: sampler.describe('For a combined image and sampler, or alone for a sampler.'),
  })
  .partial()
  .refine(({ file, size }) => file === undefined || size === undefined, 'expected a file or a size, not both');

const stage = z.strictObject({
  shader: file.describe('A SPIR-V binary, or assembly text.'),
  entry: z.string().optional(),
  set: set.optional().describe('Values for this stage alone, such as its specialization constants by id.'),
});

export const sceneSchema = z
  .strictObject({
    $schema: z.string(),
    shader: file.describe('A SPIR-V binary, or assembly text. A module that a command names takes its place.'),
    vertex: stage.describe('The vertex shader that is drawn with a fragment shader.'),
    fragment: stage.describe('The fragment shader that is drawn with a vertex shader.'),
    size: z.tuple([side, side]).describe('The width and height of the picture.'),
    set: set.describe(
      'Values by name: a variable, a block, a member such as lights[2].colour, a specialization constant or its id, ' +
        'or SET.BINDING. They lie over `values`, which lie over the files of buffers.',
    ),
    bind: z
      .record(z.string(), z.union([file, binding]))
      .describe('Files by the name of a texture, image, sampler or buffer, by SET.BINDING, or for "push constants".'),
    draw: drawSchema,
    dispatch: dispatchSchema,
    ...inputSchema.shape,
  })
  .partial()
  .meta({
    title: 'SpirScope scene',
    description: 'What a shader runs on. Paths are relative to this file. What it leaves out is derived from the seed.',
  });

export type Scene = z.infer<typeof sceneSchema>;
export type SceneBinding = z.infer<typeof binding>;
export type SceneSampler = z.infer<typeof sampler>;
export type SceneStage = z.infer<typeof stage>;

/** Of the forms that a union allows, the one that the value has tells what is wrong. */
function innermost(issue: z.core.$ZodIssue): { path: PropertyKey[]; message: string } {
  const isOtherForm = ([first]: z.core.$ZodIssue[]): boolean =>
    first.code === 'invalid_type' && first.path.length === 0;
  const inner = issue.code === 'invalid_union' ? issue.errors.find((form) => !isOtherForm(form)) : undefined;
  if (!inner) return issue;
  const { path, message } = innermost(inner[0]);
  return { path: [...issue.path, ...path], message };
}

export function checkScene(json: unknown): Scene {
  const parsed = sceneSchema.safeParse(json);
  if (parsed.success) return parsed.data;
  const { path, message } = innermost(parsed.error.issues[0]);
  throw new InputError(`not a shader's input: ${path.length > 0 ? `${z.core.toDotPath(path)}: ` : ''}${message}`);
}

export function parseScene(bytes: Uint8Array): Scene {
  return checkScene(parseJsonFile(bytes));
}

/** Whether it has nothing but what an input file without a scene has. */
export function isPlainInput(scene: Scene): boolean {
  return Object.keys(scene).every((field) => field in inputSchema.shape);
}

/** With a line for each value, and for each list of numbers. */
export function sceneToJson({ values, ...rest }: Scene): string {
  const text = inputToJson({ ...rest, values }).replace(/\[\n[-+.\de,\s]+\]/g, (list) => list.replace(/\n */g, ' '));
  return values?.length ? text : text.replace(/,?\n {2}"values": \[\]/, '');
}
