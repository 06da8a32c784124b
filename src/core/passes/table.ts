import { combineAccessChains } from './aggregates/combine-access-chains';
import { copyPropagateArrays } from './aggregates/copy-propagate-arrays';
import { convertLocalAccessChains } from './aggregates/local-access-chains';
import { privateToLocal } from './aggregates/private-to-local';
import { reduceLoadSize } from './aggregates/reduce-load-size';
import { scalarReplacement } from './aggregates/scalar-replacement';
import { eliminateDeadInserts, vectorDce } from './composites/dead-components';
import { eliminateDeadCodeAggressive } from './dead-code/aggressive';
import { eliminateDeadFunctions } from './dead-code/dead-functions';
import { eliminateDeadMembers } from './dead-members';
import { cfgCleanup } from './flow/cfg-cleanup';
import { eliminateDeadBranches } from './flow/dead-branches';
import { ifConversion } from './flow/if-conversion';
import { mergeBlocks } from './flow/merge-blocks';
import { compactIds } from './globals/compact-ids';
import { eliminateDeadConst, unifyConst } from './globals/constants';
import { eliminateDeadVariables } from './globals/dead-variables';
import { removeUnusedInterfaceVariables } from './globals/interface-variables';
import { stripDebug, stripNonSemantic } from './globals/strip';
import { inlineEntryPointsExhaustive } from './inline/inline';
import { wrapOpKill } from './inline/wrap-opkill';
import { eliminateLocalSingleBlock } from './locals/single-block';
import { eliminateLocalSingleStore } from './locals/single-store';
import { ssaRewrite } from './locals/ssa-rewrite';
import { loopInvariantCodeMotion } from './loops/invariant-code-motion';
import { loopUnroll } from './loops/unroll';
import { mergeReturn } from './merge-return/merge-return';
import type { Pass } from './pass';
import { simplifyInstructions } from './simplify';
import { foldSpecConstOpComposite } from './spec-constants/fold';
import { freezeSpecConst } from './spec-constants/freeze';
import { setSpecConstDefaultValue } from './spec-constants/set-default-values';
import { ccp } from './values/ccp';
import { localRedundancyElimination, redundancyElimination } from './values/redundancy';

export const PASSES: readonly Pass[] = [
  wrapOpKill,
  mergeReturn,
  inlineEntryPointsExhaustive,
  eliminateDeadFunctions,
  eliminateDeadCodeAggressive,
  cfgCleanup,
  eliminateDeadBranches,
  mergeBlocks,
  ifConversion,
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
  loopInvariantCodeMotion,
  simplifyInstructions,
  setSpecConstDefaultValue,
  freezeSpecConst,
  foldSpecConstOpComposite,
  eliminateDeadMembers,
  eliminateDeadVariables,
  eliminateDeadConst,
  unifyConst,
  removeUnusedInterfaceVariables,
  stripDebug,
  stripNonSemantic,
  compactIds,
];

export function findPass(name: string): Pass | undefined {
  return PASSES.find((pass) => pass.name === name || pass.aliases?.includes(name));
}
