import { integerValue } from '../../../ir/constants';
import { Effect, effectOf } from '../../../semantics/effects';
import { Op, Scope } from '../../../spirv/generated/enums';
import { opName } from '../../../spirv/grammar';
import type { EntryAnalysis } from '../../../analysis/uniformity/entry-analysis';
import { finding } from '../model/finding-kinds';
import type { Places } from '../places/places';
import type { Finding } from '../model/types';
import { divergenceChain } from '../places/chains';
import { Level } from '../../../analysis/uniformity/sources';

/** Instructions that need the other invocations of their quad or workgroup, where those may be elsewhere. */
export function convergenceFindings(analysis: EntryAnalysis, places: Places): Finding[] {
  const { ir } = places;
  const findings: Finding[] = [];
  analysis.forEachInstruction((op, { inst, block, index }, flow) => {
    const isBarrier = op === Op.ControlBarrier && integerValue(ir, ir.arg(inst, 0)) !== Scope.Subgroup;
    const mayDerive = op !== Op.ExtInst && op !== Op.Load && op !== Op.ImageGather && op !== Op.ImageSparseGather;
    if (!isBarrier && !(mayDerive && effectOf(ir, inst) === Effect.Derivative)) return;
    const parting = analysis.worstParting(flow, block, index);
    if (!parting || parting.level < (isBarrier ? Level.Subgroup : Level.Divergent)) return;
    const chain = divergenceChain(analysis.divergence, places, parting.branch);
    const reason = isBarrier
      ? 'Some invocations of the workgroup may not reach this barrier, which can hang or corrupt the dispatch.'
      : `${opName(op)} needs all of its quad, but some of it may have branched away or been discarded.`;
    findings.push(finding(isBarrier ? 'divergent-barrier' : 'divergent-derivative', places.of(inst), reason, chain));
  });
  return findings;
}
