import { z } from 'zod';
import {
  COMPILER_NAMES,
  DEFAULT_VULKAN_VERSION,
  LANGUAGE_NAMES,
  STAGE_NAMES,
  VULKAN_VERSIONS,
} from '../../../core/analysis/source/languages';

const refusal = (rule: string): { error: (issue: { input?: unknown }) => string } => ({
  error: ({ input }) => `"${String(input)}" is not ${rule}`,
});

/** Names start with a letter or an underscore, so none can be taken for a flag. */
export const compileOptionsSchema = z.object({
  /** Without one, it is guessed from the file's name. */
  stage: z.enum(STAGE_NAMES, refusal(`a stage: they are ${STAGE_NAMES.join(', ')}`)).optional(),
  /** Without one it is `main`; in Slang, every function that is marked as a shader. */
  entryPoint: z
    .string()
    .regex(/^[A-Za-z_]\w*$/, refusal('the name of an entry point'))
    .optional(),
  defines: z
    .array(z.string().regex(/^[A-Za-z_]\w*(\([\w, ]*\))?(=[^\0\r\n]*)?$/, refusal('a define: NAME or NAME=VALUE')))
    .default([]),
  /** A relative one starts from the shader's folder. */
  includeFolders: z.array(z.string().regex(/^[^\0]+$/, refusal('a folder'))).default([]),
  vulkan: z
    .enum(VULKAN_VERSIONS, refusal(`a Vulkan version: they are ${VULKAN_VERSIONS.join(', ')}`))
    .default(DEFAULT_VULKAN_VERSION),
  /** Without one, it is that of the file's extension. */
  language: z.enum(LANGUAGE_NAMES, refusal(`a language: they are ${LANGUAGE_NAMES.join(', ')}`)).optional(),
  compiler: z.enum(COMPILER_NAMES, refusal(`a compiler: they are ${COMPILER_NAMES.join(', ')}`)).optional(),
  /** More arguments for the compiler. They can make it do anything, so `requireHarmless` checks those of a stranger. */
  compilerFlags: z.array(z.string().regex(/^[^\0]+$/, refusal('a flag'))).optional(),
});

export type CompileOptions = z.infer<typeof compileOptionsSchema>;

export interface FileVersion {
  readonly path: string;
  /** SHA-256 of its bytes, in hex. */
  readonly hash: string;
}

/** How a session's input was made from source. */
export interface Compilation {
  readonly options: CompileOptions;
  /** The program and its arguments, as run in the shader's folder. */
  readonly command: readonly string[];
  /** The compiler's own words. */
  readonly version: string;
  readonly warnings: readonly string[];
  /** The shader and what it included. Empty for an upload. */
  readonly files: readonly FileVersion[];
}
