// What a stranger's project or session may ask of a compiler: nothing that runs a program, or reads or writes a file.
import type { CompilerName } from '../../../core/analysis/source/languages';
import { InputError } from '../../../core/base/errors';
import type { CompileOptions } from '../../store/history/compilation';

/** Without what a script around a compiler could expand, or take for the end of an argument or of a command. */
export const HARMLESS_DEFINE = /^[A-Za-z_]\w*(\([\w, ]*\))?(=[\w.,:?=+*/~()[\]{} -]*)?$/;
export const HARMLESS_DEFINE_RULE =
  'NAME or NAME=VALUE, where the value has only letters, digits, spaces and _.,:?=+-*/~()[]{}';

const STAGE = '(?: (?:vert|tesc|tese|geom|frag|comp))?';
const SET = String.raw`(?:\d+|all)`;

/** Regular expressions, each for a flag with all of its values. No value can start with a dash or an @, or be a path. */
const ALLOWED: Readonly<Record<CompilerName, readonly string[]>> = {
  glslang: [
    String.raw`-(?:g|g0|gV|gVS|O|Od|Os|R|r|w|U\w+|fhlsl_functionality1)`,
    '--(?:amb|aml|auto-map-(?:bindings?|locations)|auto-sampled-textures|discard-is-terminate|enhanced-msgs)',
    '--(?:flatten-uniform-arrays?|fua|invert-y|iy|keep-uncalled|ku|nan-clamp|no-storage-format|nsf)',
    '--(?:relaxed-errors|suppress-warnings|hlsl-(?:dx-position-w|dx9-compatible|enable-16bit-types|iomap|offsets))',
    String.raw`--glsl-version \d+(?:es)?`,
    String.raw`--target-env (?:vulkan|spirv)1\.\d`,
    String.raw`--(?:source-entrypoint|sep) [A-Za-z_]\w*`,
    String.raw`--(?:shift-[a-z-]+-bindings?|sib|ssb|sbb|stb|suavb|sub|scb)${STAGE}(?: \d+)+`,
    String.raw`--(?:resource-set-bindings?|rsb)${STAGE} \d+`,
  ],
  glslc: [
    '-(?:g|O|O0|Os|w|Werror)',
    '-f(?:auto-bind-uniforms|auto-combined-image-sampler|auto-map-locations|invert-y|nan-clamp|preserve-bindings)',
    '-fhlsl(?:-16bit-types|[-_]functionality1|-iomap|-offsets)',
    String.raw`-f(?:cbuffer|image|sampler|ssbo|texture|uav|ubo)-binding-base${STAGE} \d+`,
    String.raw`-std=\d+[a-z]*`,
    String.raw`--target-(?:env=vulkan|spv=spv)1\.\d`,
  ],
  dxc: [
    '-(?:O[0-3d]|Zi|Zp[cr]|WX|Ges|Gis|Gf[ap]|no-warnings|enable-16bit-types|all-resources-bound|fcgl)',
    '-W(?:no-[a-z0-9-]+|all|conversion)',
    String.raw`-HV 20\d\d`,
    String.raw`-T [a-z]+_6_\d+`,
    String.raw`-auto-binding-space \d+`,
    '-f(?:no-)?finite-math-only',
    '-fvk-(?:use-(?:dx|gl|scalar)-layout|use-dx-position-w|invert-y|auto-shift-bindings)',
    '-fvk-(?:support-nonzero-base-(?:instance|vertex)|stage-io-order=(?:alpha|decl))',
    String.raw`-fvk-[bstu]-shift \d+ ${SET}`,
    String.raw`-fvk-bind-(?:globals|(?:resource|sampler|counter)-heap) \d+ \d+`,
    String.raw`-fvk-bind-register [bstu]\d+ \d+ \d+ \d+`,
    '-fspv-(?:reflect|flatten-resource-arrays|reduce-load-size|preserve-(?:bindings|interface))',
    '-fspv-(?:use-legacy-buffer-matrix-order|use-vulkan-memory-model|enable-maximal-reconvergence)',
    String.raw`-fspv-(?:extension|entrypoint-name|target-env|debug|max-id)=\w[\w.-]*`,
  ],
  slangc: [
    '-(?:O[0-3]|g[0-3]?|matrix-layout-(?:row|column)-major|emit-spirv-directly|force-glsl-scalar-layout)',
    '-(?:allow-glsl|preserve-params|zero-initialize|default-image-format-unknown|ignore-capabilities|fspv-reflect)',
    '-fvk-(?:use-(?:dx|gl|scalar|c)-layout|use-dx-position-w|invert-y)',
    String.raw`-fvk-[bstu]-shift \d+ ${SET}`,
    String.raw`-fvk-bind-globals \d+ \d+`,
    '-fp-mode (?:precise|fast)',
    String.raw`-(?:profile|capability) \w[\w+]*`,
    String.raw`-warnings-(?:as-errors|disable) \w[\w,]*`,
  ],
};

/** The index of the first argument that is not known to be harmless, or -1. */
export function firstUnknownFlag(compiler: CompilerName, flags: readonly string[]): number {
  const allowed = new RegExp(`^(?:(?:${ALLOWED[compiler].join('|')}) )*`);
  const spaced = flags.findIndex((flag) => !/^\S+$/.test(flag));
  const words = spaced < 0 ? flags : flags.slice(0, spaced);
  const count = allowed.exec(`${words.join(' ')} `)![0].split(' ').length - 1;
  return count < flags.length ? count : -1;
}

export function describeUnknownFlag(compiler: CompilerName, flag: string): string {
  return `${flag} is not among the flags of ${compiler} that are known to run, read and write nothing, or lacks its values`;
}

/** For the options of an imported session, whose GLSL is compiled after an edit. */
export function requireHarmless({ defines, compiler = 'glslang', compilerFlags = [] }: CompileOptions): void {
  const define = defines.find((each) => !HARMLESS_DEFINE.test(each));
  const flag = firstUnknownFlag(compiler, compilerFlags);
  if (define !== undefined)
    throw new InputError(`the session was imported, and its define ${define} is not ${HARMLESS_DEFINE_RULE}`);
  if (flag >= 0)
    throw new InputError(`the session was imported, and ${describeUnknownFlag(compiler, compilerFlags[flag])}`);
}
