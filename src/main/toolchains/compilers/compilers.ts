import type { ShaderLanguage, ShaderStage } from '../../../core/analysis/source/languages';
import type { CompileOptions } from '../../store/history/compilation';
import { INCLUDE_EXTENSION, includesUnasked } from './glsl-includes';

export type CompilerName = 'glslang' | 'dxc' | 'slangc';

/** No path in it starts with a dash. */
export interface Invocation extends CompileOptions {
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
  readonly needsStage: boolean;
  /** Both give lines and embed the source. The first also names the variables, and the second is for when that fails. */
  readonly debugFlags: { readonly variables: string; readonly lines?: string };
  /** For unoptimized SPIR-V. */
  readonly arguments: (invocation: Invocation, debugFlag: string) => string[];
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

export const COMPILERS: Readonly<Record<ShaderLanguage, Compiler>> = {
  glsl: {
    name: 'glslang',
    language: 'GLSL',
    programs: ['glslang', 'glslangValidator'],
    installation: 'the Vulkan SDK or the glslang package (glslang-tools on Debian and Ubuntu)',
    versionFlag: '--version',
    needsStage: true,
    debugFlags: { variables: '-gVS', lines: '-g' },
    arguments: ({ stage, entryPoint, defines, includeFolders, vulkan, input, text, output }, debugFlag) => [
      ...['-V', debugFlag, '-Od', '--quiet', '--target-env', `vulkan${vulkan}`, '-S', stage!],
      // GLSL starts at `main`. Another name is the one that it gets in the module.
      ...(entryPoint ? ['-e', entryPoint, '--source-entrypoint', 'main'] : []),
      ...(includesUnasked(text) ? [`-P${INCLUDE_EXTENSION}`] : []),
      ...defines.map((define) => `-D${define}`),
      ...includeFolders.map((folder) => `-I${folder}`),
      ...['-o', output, input],
    ],
  },
  hlsl: {
    name: 'dxc',
    language: 'HLSL',
    programs: ['dxc'],
    installation: 'the Vulkan SDK or a release of the DirectX Shader Compiler that can write SPIR-V',
    versionFlag: '--version',
    needsStage: true,
    debugFlags: { variables: '-fspv-debug=vulkan-with-source', lines: '-Zi' },
    arguments: ({ stage, entryPoint = 'main', defines, includeFolders, vulkan, input, output }, debugFlag) => {
      const [profile] = HLSL_STAGES[stage!];
      return [
        ...['-spirv', debugFlag, '-O0', `-fspv-target-env=vulkan${vulkan}`, '-T', `${profile}_6_6`],
        // A library marks its entry points in the source.
        ...(profile === 'lib' ? [] : ['-E', entryPoint]),
        ...defines.flatMap((define) => ['-D', define]),
        ...includeFolders.flatMap((folder) => ['-I', folder]),
        ...['-Fo', output, input],
      ];
    },
  },
  slang: {
    name: 'slangc',
    language: 'Slang',
    programs: ['slangc'],
    installation: 'the Vulkan SDK or a release of Slang',
    versionFlag: '-v',
    needsStage: false,
    debugFlags: { variables: '-g2' },
    arguments: ({ stage, entryPoint, defines, includeFolders, vulkan, input, output }, debugFlag) => [
      ...[input, '-target', 'spirv', '-profile', SLANG_PROFILES[vulkan], debugFlag, '-O0', '-fvk-use-entrypoint-name'],
      ...(entryPoint || stage ? ['-entry', entryPoint ?? 'main'] : []),
      ...(stage ? ['-stage', HLSL_STAGES[stage][1]] : []),
      ...defines.map((define) => `-D${define}`),
      ...includeFolders.flatMap((folder) => ['-I', folder]),
      ...['-o', output],
    ],
  },
};
