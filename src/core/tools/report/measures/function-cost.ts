import type { FunctionFlow } from '../../../analysis/flow/function-flow';
import type { ModuleFlow } from '../../../analysis/flow/module-flow';
import { tripCountsOf } from '../../../analysis/flow/trip-counts';
import type { Inst } from '../../../ir/handles';
import { derived } from '../../../ir/module-cache';
import { addTo, costOf, emptyTally, totalOf, type Tally } from './instruction-cost';
import { ExtremePath } from './paths';

export interface PathCost {
  /** By block. */
  readonly runs: Float64Array;
  /** With all that is called on the way. */
  readonly tally: Readonly<Tally>;
}

/** The cost of one call of a function. */
export interface CallCost {
  readonly instructions: number;
  /** By block, for one run and without calls. */
  readonly blocks: readonly Readonly<Tally>[];
  readonly shortest: PathCost;
  readonly longest: PathCost;
}

/** The instructions of a block that are not debug info. */
export function instructionsOf(module: ModuleFlow, flow: FunctionFlow, block: number): Inst[] {
  return module.ir.body(flow.graph.blocks[block]).filter((inst) => module.values[inst]);
}

export function callCostOf(flow: FunctionFlow): CallCost {
  return costsOf(flow.module).get(flow)!;
}

const costsOf = derived(({ flows }: ModuleFlow) => {
  const costs = new Map<FunctionFlow, CallCost>();
  for (const flow of flows.values()) costs.set(flow, measure(flow, costs));
  return costs;
});

function measure(flow: FunctionFlow, costs: ReadonlyMap<FunctionFlow, CallCost>): CallCost {
  const { module, graph } = flow;
  let instructions = 0;
  const blocks = graph.blocks.map((_, block) => {
    const tally = emptyTally();
    for (const inst of instructionsOf(module, flow, block)) {
      const cost = costOf(module.ir, module.shapes, inst);
      if (cost) addTo(tally, cost);
      instructions++;
    }
    return tally;
  });
  const pathCost = (path: 'shortest' | 'longest'): PathCost => {
    const totals = blocks.map(totalOf);
    for (const { value, callee } of flow.calls) totals[value.block] += totalOf(costs.get(callee)![path].tally);
    const { runs } = new ExtremePath(graph, totals, tripCountsOf(flow), path === 'longest');
    const tally = emptyTally();
    blocks.forEach((cost, block) => addTo(tally, cost, runs[block]));
    for (const { value, callee } of flow.calls) addTo(tally, costs.get(callee)![path].tally, runs[value.block]);
    return { runs, tally };
  };
  return { instructions, blocks, shortest: pathCost('shortest'), longest: pathCost('longest') };
}
