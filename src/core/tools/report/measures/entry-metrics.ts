import type { FunctionFlow } from '../../../analysis/flow/function-flow';
import { tripCountsOf } from '../../../analysis/flow/trip-counts';
import type { EntryAnalysis } from '../../../analysis/uniformity/entry-analysis';
import { Level } from '../../../analysis/uniformity/sources';
import { isDescriptor, sharedBytesOf, sharedVariablesOf } from '../interface/shader-interface';
import type { Metrics } from '../model/metrics';
import { entryPressureOf } from './entry-pressure';
import { callCostOf } from './function-cost';
import { countsOf, totalOf } from './instruction-cost';

export function metricsOf(analysis: EntryAnalysis): Metrics {
  const { entry, module, usages } = analysis;
  const { ir, variables } = module;
  const sum = (count: (flow: FunctionFlow) => number): number =>
    entry.functions.reduce((all, flow) => all + count(flow), 0);
  const { shortest, longest } = callCostOf(entry.functions[0]);
  const { total, ...classes } = countsOf(longest.tally);
  return {
    instructions: sum((flow) => callCostOf(flow).instructions),
    longestPath: total,
    shortestPath: totalOf(shortest.tally),
    ...classes,
    pressure: entryPressureOf(entry).peak,
    divergentBranches: sum(
      (flow) => analysis.branchesOf(flow).filter((branch) => analysis.levelOf(flow, branch) >= Level.Quad).length,
    ),
    loops: sum(({ graph }) => graph.loops.length),
    descriptors: variables.filter((variable) => usages.of(variable).isUsed && isDescriptor(ir, variable)).length,
    sharedBytes: sharedBytesOf(ir, sharedVariablesOf(module, usages)),
    unknownLoops: sum((flow) => tripCountsOf(flow).filter((count) => !count).length),
  };
}
