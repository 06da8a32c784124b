/** The flags that spirv-opt 2026.4 has for passes, so that one we lack is not taken for a misspelling. */
// prettier-ignore
export const SPIRV_OPT_PASSES: readonly string[] = [
  'amd-ext-to-khr', 'canonicalize-ids', 'ccp', 'cfg-cleanup', 'code-sink', 'combine-access-chains', 'compact-ids',
  'convert-local-access-chains', 'convert-relaxed-to-half', 'convert-to-sampled-image', 'copy-propagate-arrays',
  'descriptor-array-scalar-replacement', 'descriptor-composite-scalar-replacement', 'descriptor-scalar-replacement',
  'eliminate-dead-branches', 'eliminate-dead-code-aggressive', 'eliminate-dead-const', 'eliminate-dead-functions',
  'eliminate-dead-input-components', 'eliminate-dead-inserts', 'eliminate-dead-members', 'eliminate-dead-variables',
  'eliminate-insert-extract', 'eliminate-local-multi-store', 'eliminate-local-single-block',
  'eliminate-local-single-store', 'fix-func-call-param', 'fix-opextinst-opcodes', 'fix-storage-class',
  'flatten-decorations', 'fold-spec-const-op-composite', 'freeze-spec-const', 'graphics-robust-access',
  'if-conversion', 'inline-entry-points-exhaustive', 'inline-entry-points-opaque', 'interpolate-fixup',
  'legalize-hlsl', 'legalize-multidim-array', 'local-redundancy-elimination', 'loop-fission', 'loop-fusion',
  'loop-invariant-code-motion', 'loop-peeling', 'loop-peeling-threshold', 'loop-unroll', 'loop-unroll-partial',
  'loop-unswitch', 'merge-blocks', 'merge-return', 'modify-maximal-reconvergence', 'private-to-local',
  'reduce-load-size', 'redundancy-elimination', 'relax-float-ops', 'remove-dont-inline', 'remove-duplicates',
  'remove-unused-interface-variables', 'replace-desc-array-access-using-var-index', 'replace-invalid-opcode',
  'resolve-binding-conflicts', 'scalar-replacement', 'set-spec-const-default-value', 'simplify-instructions',
  'split-combined-image-sampler', 'spread-volatile-semantics', 'ssa-rewrite', 'strength-reduction', 'strip-debug',
  'strip-nonsemantic', 'strip-reflect', 'struct-packing', 'switch-descriptorset', 'trim-capabilities', 'unify-const',
  'upgrade-memory-model', 'vector-dce', 'workaround-1209', 'wrap-opkill',
];
