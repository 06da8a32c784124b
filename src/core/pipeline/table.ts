import { combineAccessChains } from '../passes/aggregates/combine-access-chains';
import { copyPropagateArrays } from '../passes/aggregates/copy-propagate-arrays';
import { convertLocalAccessChains } from '../passes/aggregates/local-access-chains';
import { privateToLocal } from '../passes/aggregates/private-to-local';
import { reduceLoadSize } from '../passes/aggregates/reduce-load-size';
import { scalarReplacement } from '../passes/aggregates/scalar-replacement';
import { eliminateDeadInserts, vectorDce } from '../passes/composites/dead-components';
import { eliminateDeadCodeAggressive } from '../passes/dead-code/aggressive';
import { eliminateDeadFunctions } from '../passes/dead-code/dead-functions';
import { eliminateDeadMembers } from '../passes/dead-members';
import {
  descriptorArrayScalarReplacement,
  descriptorCompositeScalarReplacement,
  descriptorScalarReplacement,
} from '../passes/descriptors/scalar-replacement';
import { splitCombinedImageSampler } from '../passes/descriptors/split-combined';
import { nestEarlyExits } from '../passes/early-exits/nest-early-exits';
import { cfgCleanup } from '../passes/flow/cfg-cleanup';
import { eliminateDeadBranches } from '../passes/flow/dead-branches';
import { ifConversion } from '../passes/flow/if-conversion';
import { mergeBlocks } from '../passes/flow/merge-blocks';
import { presetSwitchResults } from '../passes/flow/preset-switch-results';
import { canonicalizeIds } from '../passes/globals/canonicalize-ids';
import { compactIds } from '../passes/globals/compact-ids';
import { eliminateDeadConst, unifyConst } from '../passes/globals/constants';
import { eliminateDeadVariables } from '../passes/globals/dead-variables';
import { flattenDecorations } from '../passes/globals/flatten-decorations';
import { removeUnusedInterfaceVariables } from '../passes/globals/interface-variables';
import { removeDuplicates } from '../passes/globals/remove-duplicates';
import { stripDebug, stripNonSemantic } from '../passes/globals/strip';
import { spreadVolatileSemantics } from '../passes/globals/volatile-built-ins';
import { trimCapabilities } from '../passes/globals/trim-capabilities';
import { inlineEntryPointsExhaustive } from '../passes/inline/inline';
import { wrapOpKill } from '../passes/inline/wrap-opkill';
import { fixStorageClass } from '../passes/legalize/fix-storage-class';
import { fixOpExtInstOpcodes } from '../passes/legalize/forward-references';
import { dedupeInterlockInvocation } from '../passes/legalize/interlock';
import { interpolateFixup } from '../passes/legalize/interpolation';
import { legalizeMultidimArray } from '../passes/legalize/multidim-arrays';
import { prepareResourceCalls } from '../passes/legalize/prepare-calls';
import { resolveLocalResources } from '../passes/legalize/resolve-resources';
import { eliminateLocalSingleBlock } from '../passes/locals/single-block';
import { eliminateLocalSingleStore } from '../passes/locals/single-store';
import { ssaRewrite } from '../passes/locals/ssa-rewrite';
import { loopInvariantCodeMotion } from '../passes/loops/invariant-code-motion';
import { loopUnroll, loopUnrollPartial } from '../passes/loops/unroll';
import { loopUnswitch } from '../passes/loops/unswitch';
import { mergeReturn } from '../passes/merge-return/merge-return';
import { convertRelaxedToHalf } from '../passes/precision/convert-to-half';
import { relaxFloatOps } from '../passes/precision/relax-float-ops';
import { simplifyInstructions } from '../passes/simplify/simplify';
import { foldSpecConstOpComposite } from '../passes/spec-constants/fold';
import { freezeSpecConst } from '../passes/spec-constants/freeze';
import { setSpecConstDefaultValue } from '../passes/spec-constants/set-default-values';
import type { Pass, PassTraits } from '../passes/utils/pass';
import { ccp } from '../passes/values/ccp';
import { localRedundancyElimination, redundancyElimination } from '../passes/values/redundancy';
import { strengthReduction } from '../passes/values/strength-reduction';
import { SPIRV_OPT_PASSES } from './spirv-opt-flags';

export const PASSES: readonly Pass[] = [
  wrapOpKill,
  mergeReturn,
  nestEarlyExits,
  inlineEntryPointsExhaustive,
  eliminateDeadFunctions,
  eliminateDeadCodeAggressive,
  cfgCleanup,
  eliminateDeadBranches,
  mergeBlocks,
  ifConversion,
  presetSwitchResults,
  eliminateLocalSingleBlock,
  eliminateLocalSingleStore,
  ssaRewrite,
  privateToLocal,
  scalarReplacement,
  convertLocalAccessChains,
  copyPropagateArrays,
  combineAccessChains,
  reduceLoadSize,
  vectorDce,
  eliminateDeadInserts,
  ccp,
  localRedundancyElimination,
  redundancyElimination,
  loopUnroll,
  loopUnrollPartial,
  loopUnswitch,
  loopInvariantCodeMotion,
  simplifyInstructions,
  strengthReduction,
  relaxFloatOps,
  convertRelaxedToHalf,
  prepareResourceCalls,
  fixStorageClass,
  legalizeMultidimArray,
  resolveLocalResources,
  interpolateFixup,
  dedupeInterlockInvocation,
  fixOpExtInstOpcodes,
  descriptorScalarReplacement,
  descriptorArrayScalarReplacement,
  descriptorCompositeScalarReplacement,
  splitCombinedImageSampler,
  spreadVolatileSemantics,
  setSpecConstDefaultValue,
  freezeSpecConst,
  foldSpecConstOpComposite,
  eliminateDeadMembers,
  eliminateDeadVariables,
  eliminateDeadConst,
  unifyConst,
  flattenDecorations,
  removeDuplicates,
  removeUnusedInterfaceVariables,
  stripDebug,
  stripNonSemantic,
  trimCapabilities,
  compactIds,
  canonicalizeIds,
];

export function findPass(name: string): Pass | undefined {
  return PASSES.find((pass) => pass.name === name || pass.aliases?.includes(name));
}

/** Of one of our passes or of spirv-opt's, by its flag without the dashes. An unknown one has none. */
export function traitsOf(name: string): PassTraits {
  return findPass(name) ?? SPIRV_OPT_PASSES.get(name) ?? {};
}
