import { DEFAULT_VULKAN_VERSION, guessStage, languageOfFile } from '../../../core/analysis/source/languages';
import type { Source } from '../../../main/features/record/runs';
import type { CompileOptions } from '../../../main/store/history/compilation';
import { queryClient } from '../client';
import { sessionsQuery } from '../queries';

/** Those of the file's last session, or else a guess. Undefined for what needs no compiler. */
export function initialCompileOptions(source: Source, name: string): CompileOptions | undefined {
  if (source.kind === 'session' || source.kind === 'branch') return undefined;
  const last = queryClient
    .getQueryData(sessionsQuery.queryKey)
    ?.find(({ filePath }) => source.kind === 'path' && filePath === source.path);
  return last?.compilation?.options ?? (languageOfFile(name) && guessedCompileOptions(name));
}

export function guessedCompileOptions(name: string): CompileOptions {
  const language = languageOfFile(name);
  const stage = language === 'slang' ? undefined : guessStage(name);
  return {
    stage,
    defines: [],
    includeFolders: [],
    vulkan: DEFAULT_VULKAN_VERSION,
    ...(!language && { language: 'glsl' }),
  };
}

/** For the form of a run, without what was left blank. */
export function compileFields(options: CompileOptions | undefined): Record<string, string | string[]> {
  if (!options) return {};
  const { stage, defines, includeFolders, vulkan, language, compiler, compilerFlags = [] } = options;
  const entryPoint = options.entryPoint?.trim();
  const filled = (lines: readonly string[]): string[] => lines.map((line) => line.trim()).filter(Boolean);
  return {
    ...(stage && { stage }),
    ...(entryPoint && { entryPoint }),
    // As pasted from a build script.
    'defines[]': filled(defines).map((define) => define.replace(/^-D\s*/, '')),
    'includeFolders[]': filled(includeFolders),
    vulkan,
    ...(language && { language }),
    ...(compiler && { compiler }),
    ...(compilerFlags.length > 0 && { 'compilerFlags[]': compilerFlags }),
  };
}
