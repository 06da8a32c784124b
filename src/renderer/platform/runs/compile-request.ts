import { DEFAULT_VULKAN_VERSION, guessStage, languageOfFile } from '../../../core/analysis/source/languages';
import type { Source } from '../../../main/features/record/runs';
import type { CompileOptions } from '../../../main/store/history/compilation';
import { queryClient } from '../client';
import { sessionsQuery } from '../queries';

/** Those of the file's last session, or else a guess. Undefined for what needs no compiler. */
export function initialCompileOptions(source: Source, name: string): CompileOptions | undefined {
  const language = languageOfFile(name);
  if (!language || source.kind === 'session' || source.kind === 'branch') return undefined;
  const last = queryClient
    .getQueryData(sessionsQuery.queryKey)
    ?.find(({ filePath }) => source.kind === 'path' && filePath === source.path);
  const stage = language === 'slang' ? undefined : guessStage(name);
  return last?.compilation?.options ?? { stage, defines: [], includeFolders: [], vulkan: DEFAULT_VULKAN_VERSION };
}

/** For the form of a run, without what was left blank. */
export function compileFields(options: CompileOptions | undefined): Record<string, string | string[]> {
  if (!options) return {};
  const { stage, defines, includeFolders, vulkan } = options;
  const entryPoint = options.entryPoint?.trim();
  const filled = (lines: readonly string[]): string[] => lines.map((line) => line.trim()).filter(Boolean);
  return {
    ...(stage && { stage }),
    ...(entryPoint && { entryPoint }),
    // As pasted from a build script.
    'defines[]': filled(defines).map((define) => define.replace(/^-D\s*/, '')),
    'includeFolders[]': filled(includeFolders),
    vulkan,
  };
}
