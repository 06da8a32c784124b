// The format of spirscope.json. resources/schemas/spirscope.schema.json is made from this.
import { z } from 'zod';
import { COMPILER_NAMES, LANGUAGE_NAMES, STAGE_NAMES, VULKAN_VERSIONS } from '../../../core/analysis/source/languages';
import { InputError, UsageError } from '../../../core/base/errors';
import { parseFlags } from '../../../core/pipeline/flags';
import { DRIVER_METRIC_NAMES } from '../../../core/tools/gpu/driver-metrics';
import { FINDING_IDS } from '../../../core/tools/report/model/finding-kinds';
import { METRICS } from '../../../core/tools/report/model/metrics';
import { parseJsonFile } from '../../platform/json-file';
import {
  describeUnknownFlag,
  firstUnknownFlag,
  HARMLESS_DEFINE,
  HARMLESS_DEFINE_RULE,
} from '../../toolchains/compilers/harmless';

const identifier = z.string().regex(/^[A-Za-z_]\w*$/, 'must be a name of letters, digits and underscores');
const glob = z.string().regex(/^(?![/!]|\.\.\/)[^\\\0]+$/, 'must be a glob below this folder, with / and no leading !');
const globs = z.union([glob, z.array(glob).min(1)]);
/** It becomes part of a file's name. */
const word = z.string().regex(/^[\w.+-]+$/, 'must have only letters, digits and _.+-');
const value = z.union([z.number(), z.boolean(), word]);
const axes = z.record(identifier, z.array(value.nullable()).min(1));

const settings = {
  language: z.enum(LANGUAGE_NAMES).optional().describe("In place of that of the file's extension"),
  compiler: z.enum(COMPILER_NAMES).optional().describe('By default the first that is installed for the language'),
  compilerFlags: z
    .array(z.string())
    .optional()
    .describe('More arguments for the "compiler" beside it, one in each string. Only those that touch no file'),
  stage: z.enum(STAGE_NAMES).optional().describe("By default it is guessed from the file's name"),
  entryPoint: identifier.optional().describe('By default main'),
  entryPoints: z
    .record(identifier, z.enum(STAGE_NAMES))
    .refine((stages) => Object.keys(stages).length > 0, 'must name an entry point')
    .optional()
    .describe('For a file with several, the stage of each'),
  vulkan: z.enum(VULKAN_VERSIONS).optional(),
  defines: z.array(z.string().regex(HARMLESS_DEFINE, `must be ${HARMLESS_DEFINE_RULE}`)).optional(),
  includeFolders: z
    .array(z.string().regex(/^(?![/\\])[^\0-\x1f:%!"^&|<>$`;]+$/, 'must be a relative path without :%!"^&|<>$`;')) // eslint-disable-line no-control-regex -- they are refused
    .optional()
    .describe('Relative to this file'),
  permutations: z
    .union([axes, z.array(axes).min(1)])
    .optional()
    .describe(
      'The values of each macro; every combination is compiled. null leaves it undefined, true is 1 and false 0. A list gives the combinations of each item',
    ),
  spec: z
    .record(z.string().regex(/^\w+$/), z.array(value).min(1))
    .optional()
    .describe('The values of specialization constants, by name or id. analyze and isa take every combination'),
  optimize: z
    .array(z.string())
    .optional()
    .describe("The optimizer's flags. analyze and isa measure its output. Passes on the command line replace these"),
  budgets: z
    .partialRecord(z.enum([...METRICS.map(({ name }) => name), ...DRIVER_METRIC_NAMES]), z.int().min(0))
    .optional()
    .describe('The most that an entry point may have, or for occupancy the least'),
  disable: z.array(z.enum(FINDING_IDS)).optional().describe('Findings to switch off'),
};

export type Settings = z.infer<z.ZodObject<typeof settings>>;

function checkSettings(given: Settings, context: z.RefinementCtx): void {
  const { compiler, compilerFlags, optimize } = given;
  const refuse = (message: string, ...path: (string | number)[]): void =>
    context.addIssue({ code: 'custom', message, path });
  if (compilerFlags && !compiler) refuse('needs a "compiler" beside it', 'compilerFlags');
  if (compilerFlags && compiler) {
    const index = firstUnknownFlag(compiler, compilerFlags);
    if (index >= 0) refuse(describeUnknownFlag(compiler, compilerFlags[index]), 'compilerFlags', index);
  }
  if (given.entryPoints && (given.entryPoint ?? given.stage))
    refuse('takes the place of "entryPoint" and "stage"', 'entryPoints');
  // They may go to a spirv-opt, of whose flags the built-in optimizer knows none that names a file.
  const odd = optimize?.findIndex((flag) => !/^[\w=:.,+ -]+$/.test(flag) || flag === '--') ?? -1;
  if (odd >= 0) return refuse(`${optimize![odd]} is no flag that a project may give`, 'optimize', odd);
  try {
    parseFlags(optimize ?? []);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    refuse(error.message, 'optimize');
  }
}

export const projectSchema = z
  .strictObject({
    $schema: z.string().optional(),
    ...settings,
    exclude: globs.optional().describe('Files to leave out'),
    shaders: z
      .array(
        z
          .strictObject({ files: globs.describe('Relative to this file, such as **/*.{vert,frag}'), ...settings })
          .superRefine(checkSettings),
      )
      .min(1)
      .optional()
      .describe(
        "The project's shaders; by default all. A file gets the settings above, and then those of each item that matches it. Lists add up, but for optimize",
      ),
  })
  .superRefine(checkSettings)
  .meta({ title: 'A SpirScope project' });

export type ProjectFile = z.infer<typeof projectSchema>;

/** The error names the field. */
export function parseProject(bytes: Uint8Array): ProjectFile {
  const { data, error } = projectSchema.safeParse(parseJsonFile(bytes));
  if (data) return data;
  const { path, message } = innermost(error.issues[0]);
  throw new InputError(`${path.length > 0 ? `${z.core.toDotPath(path)}: ` : ''}${message}`);
}

/** Of a union, what is wrong within the form that the value has. */
function innermost(issue: z.core.$ZodIssue): { path: PropertyKey[]; message: string } {
  const inner = issue.code === 'invalid_union' ? issue.errors.flat() : issue.code === 'invalid_key' ? issue.issues : [];
  const cause = inner.find(({ code, path }) => code !== 'invalid_type' || path.length > 0) ?? inner.at(0);
  if (!cause) return issue;
  const { path, message } = innermost(cause);
  return { path: [...issue.path, ...path], message };
}
