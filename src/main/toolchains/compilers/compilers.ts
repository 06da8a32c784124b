import {
  languageOfFile,
  type CompilerName,
  type ShaderLanguage,
  type ShaderStage,
} from '../../../core/analysis/source/languages';
import type { CompileOptions } from '../../store/history/compilation';
import { INCLUDE_EXTENSION, includesUnasked } from './glsl-includes';

/** No path in it starts with a dash. */
export interface Invocation extends CompileOptions {
  readonly language: ShaderLanguage;
  readonly compilerFlags: string[];
  readonly input: string;
  readonly text: string;
  readonly output: string;
}

export interface Compiler {
  readonly name: CompilerName;
  readonly language: string;
  /** In order of preference. */
  readonly programs: readonly string[];
  /** Completes "Install …". */
  readonly installation: string;
  readonly versionFlag: string;
  /** Both give lines and embed the source. The first also names the variables if any flag does, and the second is for when that fails. */
  readonly debugFlags: { readonly variables: string; readonly lines?: string };
  /** For unoptimized SPIR-V. The user's flags come after those that they may override. */
  readonly arguments: (invocation: Invocation, debugFlags: readonly string[]) => string[];
}

const HLSL_STAGES: Readonly<Record<ShaderStage, readonly [dxcProfile: string, slangStage: string]>> = {
  vert: ['vs', 'vertex'],
  tesc: ['hs', 'hull'],
  tese: ['ds', 'domain'],
  geom: ['gs', 'geometry'],
  frag: ['ps', 'fragment'],
  comp: ['cs', 'compute'],
  task: ['as', 'amplification'],
  mesh: ['ms', 'mesh'],
  rgen: ['lib', 'raygeneration'],
  rint: ['lib', 'intersection'],
  rahit: ['lib', 'anyhit'],
  rchit: ['lib', 'closesthit'],
  rmiss: ['lib', 'miss'],
  rcall: ['lib', 'callable'],
};

const SLANG_PROFILES = { '1.0': 'spirv_1_0', '1.1': 'spirv_1_3', '1.2': 'spirv_1_5', '1.3': 'spirv_1_6' };

export const COMPILERS: Readonly<Record<CompilerName, Compiler>> = {
  glslang: {
    name: 'glslang',
    language: 'GLSL',
    programs: ['glslang', 'glslangValidator'],
    installation: 'the Vulkan SDK or the glslang package (glslang-tools on Debian and Ubuntu)',
    versionFlag: '--version',
    debugFlags: { variables: '-gVS', lines: '-g' },
    arguments: ({ stage, entryPoint, language, text, ...rest }, debugFlags) => [
      // With -Od it would not legalize HLSL. A bare -D says that the input is that.
      ...['-V', ...debugFlags, language === 'hlsl' ? '-D' : '-Od'],
      ...['--quiet', '--target-env', `vulkan${rest.vulkan}`, '-S', stage!],
      ...(language === 'hlsl' ? ['-e', entryPoint ?? 'main'] : []),
      // GLSL starts at `main`. Another name is the one that it gets in the module.
      ...(language === 'glsl' && entryPoint ? ['-e', entryPoint, '--source-entrypoint', 'main'] : []),
      ...(language === 'glsl' && includesUnasked(text) ? [`-P${INCLUDE_EXTENSION}`] : []),
      ...rest.defines.map((define) => `-D${define}`),
      ...rest.includeFolders.map((folder) => `-I${folder}`),
      ...[...rest.compilerFlags, '-o', rest.output, rest.input],
    ],
  },
  glslc: {
    name: 'glslc',
    language: 'GLSL',
    programs: ['glslc'],
    installation: 'the Vulkan SDK or the glslc package',
    versionFlag: '--version',
    debugFlags: { variables: '-g' },
    arguments: ({ stage, entryPoint, language, ...rest }, debugFlags) => [
      ...['-x', language, `-fshader-stage=${stage!}`, '-O0', ...debugFlags, `--target-env=vulkan${rest.vulkan}`],
      ...(entryPoint ? [`-fentry-point=${entryPoint}`] : []),
      ...rest.defines.map((define) => `-D${define}`),
      ...rest.includeFolders.map((folder) => `-I${folder}`),
      ...[...rest.compilerFlags, '-o', rest.output, rest.input],
    ],
  },
  dxc: {
    name: 'dxc',
    language: 'HLSL',
    programs: ['dxc'],
    installation: 'the Vulkan SDK or a release of the DirectX Shader Compiler that can write SPIR-V',
    versionFlag: '--version',
    debugFlags: { variables: '-fspv-debug=vulkan-with-source', lines: '-Zi' },
    arguments: (
      { stage, entryPoint = 'main', defines, includeFolders, vulkan, compilerFlags, input, output },
      debugFlags,
    ) => {
      const [profile] = HLSL_STAGES[stage!];
      return [
        ...['-spirv', ...debugFlags, '-O0', `-fspv-target-env=vulkan${vulkan}`, '-T', `${profile}_6_6`],
        // A library marks its entry points in the source.
        ...(profile === 'lib' ? [] : ['-E', entryPoint]),
        ...defines.flatMap((define) => ['-D', define]),
        ...includeFolders.flatMap((folder) => ['-I', folder]),
        ...[...compilerFlags, '-Fo', output, input],
      ];
    },
  },
  slangc: {
    name: 'slangc',
    language: 'Slang',
    programs: ['slangc'],
    installation: 'the Vulkan SDK or a release of Slang',
    versionFlag: '-v',
    debugFlags: { variables: '-g2' },
    arguments: ({ stage, entryPoint, defines, includeFolders, vulkan, compilerFlags, input, output }, debugFlags) => [
      ...(['slang', 'hlsl'].includes(languageOfFile(input) ?? '') ? [] : ['-lang', 'slang']),
      ...[
        input,
        '-target',
        'spirv',
        '-profile',
        SLANG_PROFILES[vulkan],
        ...debugFlags,
        '-O0',
        '-fvk-use-entrypoint-name',
      ],
      ...(entryPoint || stage ? ['-entry', entryPoint ?? 'main'] : []),
      ...(stage ? ['-stage', HLSL_STAGES[stage][1]] : []),
      ...defines.map((define) => `-D${define}`),
      ...includeFolders.flatMap((folder) => ['-I', folder]),
      ...[...compilerFlags, '-o', output],
    ],
  },
};
