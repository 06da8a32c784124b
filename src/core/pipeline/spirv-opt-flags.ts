import type { PassTraits } from '../passes/utils/pass';

function sharing(traits: PassTraits, names: readonly string[]): [string, PassTraits][] {
  return names.map((name) => [name, traits]);
}

/** The flags of spirv-opt 2026.4 for the passes that only it has. */
// prettier-ignore
export const SPIRV_OPT_PASSES: ReadonlyMap<string, PassTraits> = new Map([
  ...sharing({ changesBehaviour: true }, [
    'convert-to-sampled-image', 'replace-invalid-opcode', 'resolve-binding-conflicts', 'struct-packing',
    'switch-descriptorset',
  ]),
  ...sharing({}, [
    'amd-ext-to-khr', 'code-sink', 'convert-to-untyped', 'eliminate-dead-input-components', 'fix-func-call-param',
    'graphics-robust-access', 'inline-entry-points-opaque', 'loop-fission', 'loop-fusion', 'loop-peeling',
    'loop-peeling-threshold', 'modify-maximal-reconvergence', 'remove-dont-inline',
    'replace-desc-array-access-using-var-index', 'upgrade-memory-model', 'workaround-1209',
  ]),
]);
