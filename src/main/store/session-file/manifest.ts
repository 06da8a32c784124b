import { z } from 'zod';
import { InputError } from '../../../core/base/errors';
import { ATTACHMENT_NAME, MAX_ATTACHMENTS } from '../history/attachments';
import { compileOptionsSchema } from '../history/compilation';
import { labelsSchema } from '../history/labels-schema';
import { FAILURE_KINDS } from '../history/session';
import { damaged } from './container';
import { sceneFilesSchema } from './scene-sections';

const MAX_PASSES = 10_000;
const MAX_GPU_RESULTS = 100_000;
const MAX_MANIFEST_BYTES = 2 * 1024 * 1024;
/** zod keeps an issue for each value that is wrong. Values are counted by the commas between them. */
const MAX_MANIFEST_VALUES = 100_000;

const short = z.string().max(1000);
const long = z.string().max(100_000);

const rule = z.object({ name: short, reason: short, inexact: z.boolean().optional(), line: short.optional() });

const pass = z.object({
  name: short.min(1),
  argument: long.optional(),
  milliseconds: z.number().min(0).max(1e12),
  rules: z.array(rule),
});

/** It has no place for the path of the input or of a file that it included, so an imported session watches nothing. */
export const manifestSchema = z.object({
  createdAt: z.iso.datetime({ precision: 3 }),
  fileName: short.min(1),
  labels: labelsSchema,
  compilation: z
    .object({ options: compileOptionsSchema, command: z.array(long), version: long, warnings: z.array(long) })
    .optional(),
  optimizer: z.object({ name: short.min(1), version: short, hash: short.optional(), path: long.optional() }),
  flags: z.array(long),
  targetEnv: short.optional(),
  warnings: z.array(long),
  failure: z.object({ kind: z.enum(FAILURE_KINDS), pass: z.int().min(1).optional(), message: z.string() }).optional(),
  passes: z.array(pass).max(MAX_PASSES),
  /** Since format 2. */
  attachments: z.array(z.string().regex(ATTACHMENT_NAME)).max(MAX_ATTACHMENTS).default([]),
  /** Since format 2: how many sections hold drivers' results. */
  gpuResults: z.int().min(0).max(MAX_GPU_RESULTS).default(0),
  /** Since format 3, if the session has a scene. */
  sceneFiles: sceneFilesSchema.optional(),
});

export type Manifest = z.output<typeof manifestSchema>;

export function checkManifestSize(section: Buffer): void {
  const commas = (): number => section.reduce((count, byte) => count + Number(byte === ','.charCodeAt(0)), 0);
  if (section.length <= MAX_MANIFEST_BYTES && commas() < MAX_MANIFEST_VALUES) return;
  throw new InputError(
    `the session's description is over the limit of ${MAX_MANIFEST_BYTES >> 20} MB or ${MAX_MANIFEST_VALUES} values`,
  );
}

export function readManifest(section: Buffer): Manifest {
  checkManifestSize(section);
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
