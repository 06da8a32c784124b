import { z } from 'zod';
import { compileOptionsSchema } from '../../compilers/compilation';
import { labelsSchema } from '../labels-schema';
import { FAILURE_KINDS } from '../session';
import { damaged } from './container';

export const MAX_PASSES = 10_000;
/** JSON takes many times its size once it is parsed. */
const MAX_MANIFEST_BYTES = 8 * 1024 * 1024;
const MAX_LIST_LENGTH = 2 * MAX_PASSES;

/** zod would check every element of a list that it has found too long, and keep an issue for each. */
const listOf = <Item extends z.ZodType>(item: Item, max = MAX_LIST_LENGTH): z.ZodType<z.output<Item>[]> =>
  z.array(z.unknown()).max(max).pipe(z.array(item));

const short = z.string().max(1000);
const long = z.string().max(100_000);

const rule = z.object({ name: short, reason: short, inexact: z.boolean().optional() });

const pass = z.object({
  name: short.min(1),
  argument: long.optional(),
  milliseconds: z.number().min(0).max(1e12),
  rules: listOf(rule, 2000),
});

/** It has no place for the path of the input or of a file that it included, so an imported session watches nothing. */
export const manifestSchema = z.object({
  createdAt: z.iso.datetime({ precision: 3 }),
  fileName: short.min(1),
  labels: labelsSchema,
  compilation: z
    .object({ options: compileOptionsSchema, command: listOf(long), version: long, warnings: listOf(long) })
    .optional(),
  optimizer: z.object({ name: short.min(1), version: short, hash: short.optional(), path: long.optional() }),
  flags: listOf(long),
  targetEnv: short.optional(),
  warnings: listOf(long),
  failure: z.object({ kind: z.enum(FAILURE_KINDS), pass: z.int().min(1).optional(), message: z.string() }).optional(),
  passes: listOf(pass, MAX_PASSES),
});

export type Manifest = z.output<typeof manifestSchema>;

export function readManifest(section: Buffer): Manifest {
  if (section.length > MAX_MANIFEST_BYTES) throw damaged(`its description is over ${MAX_MANIFEST_BYTES >> 20} MB`);
  let json: unknown;
  try {
    json = JSON.parse(section.toString());
  } catch (cause) {
    throw damaged('its description is not JSON', cause);
  }
  const { data, error } = manifestSchema.safeParse(json);
  // Not zod's message, which may quote the file.
  if (error) throw damaged(`its description has a wrong ${error.issues[0].path.join('.') || 'shape'}`);
  const failedPass = data.failure?.pass ?? 0;
  // A pass that made the module invalid has ended. Any other that failed comes after those that did.
  if (data.failure?.kind === 'invalid-module' && failedPass > data.passes.length) {
    throw damaged('its failure is in a pass that it lacks');
  }
  return data;
}
