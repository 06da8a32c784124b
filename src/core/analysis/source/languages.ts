export const COMPILER_NAMES = ['glslang', 'glslc', 'dxc', 'slangc'] as const;

export type CompilerName = (typeof COMPILER_NAMES)[number];

/** The languages that are compiled when a file is opened. */
export const LANGUAGE_NAMES = ['glsl', 'hlsl', 'slang'] as const;

export type ShaderLanguage = (typeof LANGUAGE_NAMES)[number];

/** Unless the user chooses, the first of its compilers that is installed compiles a language. */
export const LANGUAGES: Readonly<Record<ShaderLanguage, { title: string; compilers: readonly CompilerName[] }>> = {
  glsl: { title: 'GLSL', compilers: ['glslang', 'glslc'] },
  hlsl: { title: 'HLSL', compilers: ['dxc', 'glslang', 'glslc'] },
  slang: { title: 'Slang', compilers: ['slangc'] },
};

/** By glslang's names for them, which are also GLSL's file extensions. */
export const STAGES = {
  vert: { title: 'Vertex', aliases: ['vs', 'vsh', 'vertex'] },
  tesc: { title: 'Tessellation control', aliases: ['hs', 'tcs', 'hull'] },
  tese: { title: 'Tessellation evaluation', aliases: ['ds', 'tes', 'domain'] },
  geom: { title: 'Geometry', aliases: ['gs', 'gsh', 'geometry'] },
  frag: { title: 'Fragment', aliases: ['ps', 'fs', 'fsh', 'psh', 'pixel', 'fragment'] },
  comp: { title: 'Compute', aliases: ['cs', 'csh', 'compute'] },
  task: { title: 'Task', aliases: ['as', 'amplification'] },
  mesh: { title: 'Mesh', aliases: ['ms'] },
  rgen: { title: 'Ray generation', aliases: ['raygen'] },
  rint: { title: 'Intersection', aliases: ['intersection'] },
  rahit: { title: 'Any hit', aliases: ['anyhit'] },
  rchit: { title: 'Closest hit', aliases: ['closesthit'] },
  rmiss: { title: 'Miss', aliases: ['miss'] },
  rcall: { title: 'Callable', aliases: ['callable'] },
} as const;

export type ShaderStage = keyof typeof STAGES;

export const STAGE_NAMES = Object.keys(STAGES) as ShaderStage[];

export const VULKAN_VERSIONS = ['1.0', '1.1', '1.2', '1.3'] as const;
/** The first that has every stage. */
export const DEFAULT_VULKAN_VERSION = '1.2';

const EXTENSIONS: Readonly<Record<ShaderLanguage, readonly string[]>> = {
  glsl: ['glsl', ...STAGE_NAMES, 'vs', 'fs', 'gs', 'vsh', 'fsh', 'gsh', 'csh'],
  hlsl: ['hlsl', 'fx'],
  slang: ['slang'],
};

export const SOURCE_EXTENSIONS = Object.values(EXTENSIONS).flat();

/** Undefined for what is not shader source, such as a module. */
export function languageOfFile(fileName: string): ShaderLanguage | undefined {
  const extension = /\.(\w+)$/.exec(fileName)?.[1].toLowerCase() ?? '';
  return LANGUAGE_NAMES.find((language) => EXTENSIONS[language].includes(extension));
}

/** As it is given, or else by the name, unless the chosen compiler knows only another. */
export function languageOf(
  fileName: string,
  { language, compiler }: { readonly language?: ShaderLanguage; readonly compiler?: CompilerName },
): ShaderLanguage | undefined {
  const named = languageOfFile(fileName);
  const fits = (candidate: ShaderLanguage): boolean => !compiler || LANGUAGES[candidate].compilers.includes(compiler);
  return language ?? (named && fits(named) ? named : compiler && LANGUAGE_NAMES.find(fits));
}

/** From glslc's `#pragma shader_stage`, or else from the name. */
export function stageOf(fileName: string, text: string): ShaderStage | undefined {
  const declared = /^[ \t]*#[ \t]*pragma[ \t]+shader_stage[ \t]*\([ \t]*(\w+)/m.exec(text)?.[1] ?? '';
  return guessStage(`a.${declared.replace(/^tess([ce]).*/, 'tes$1')}`) ?? guessStage(fileName);
}

/** From the last word of a name that tells one, as in `sky.frag`, `blur_cs.hlsl` or `MeshPS.hlsl`. */
export function guessStage(fileName: string): ShaderStage | undefined {
  const words = fileName.split(/[^A-Za-z]+|(?<=[a-z])(?=[A-Z])/).map((word) => word.toLowerCase());
  const stagesOf = (word: string, index: number): ShaderStage[] =>
    // `mesh.hlsl` and `geometry.slang` most likely say what is drawn.
    index === 0 && ['mesh', 'geometry', 'task'].includes(word)
      ? []
      : STAGE_NAMES.filter((stage) => [stage, ...STAGES[stage].aliases].includes(word as ShaderStage));
  return words.flatMap(stagesOf).at(-1);
}
