import type { Op } from '../../../spirv/generated/enums';
import { callCostOf, type CallCost } from './function-cost';
import { countsOf, totalOf } from './instruction-cost';
import { Contexts, type Context } from '../../../analysis/flow/contexts';
import type { FunctionFlow } from '../../../analysis/flow/function-flow';
import type { Entry, ModuleFlow } from '../../../analysis/flow/module-flow';
import type { Value } from '../../../analysis/flow/values';
import { Layouts } from '../interface/layouts';
import { isDescriptor, sharedBytesOf, sharedVariablesOf } from '../interface/shader-interface';
import { Usages } from '../../../analysis/flow/usage';
import { workgroupOf } from '../../../analysis/workgroup';
import { EntryPressure } from './entry-pressure';
import { FunctionPressure } from './function-pressure';
import { Divergence, type Parting } from '../../../analysis/uniformity/divergence';
import { Reconvergence } from '../../../analysis/uniformity/reconvergence';
import { Level, Sources } from '../../../analysis/uniformity/sources';
import type { Metrics } from '../model/metrics';

function perFunction<Result>(compute: (flow: FunctionFlow) => Result): (flow: FunctionFlow) => Result {
  const results = new Map<FunctionFlow, Result>();
  return (flow) => {
    if (!results.has(flow)) results.set(flow, compute(flow));
    return results.get(flow)!;
  };
}

/** What the entry points of a module have in common. */
export class ModuleAnalysis {
  readonly layouts: Layouts;
  /** Ask about callees first, which keeps this from recursing. */
  readonly costOf: (flow: FunctionFlow) => CallCost = perFunction((flow) => callCostOf(this.flow, flow, this.costOf));
  readonly instructionsOf = perFunction(({ values }) =>
    values.filter((value) => this.flow.values[value.inst] === value),
  );
  readonly pressureOf = perFunction((flow) => new FunctionPressure(this.flow, flow));
  readonly reconvergenceOf = perFunction((flow) => new Reconvergence(this.flow.ir, flow));

  constructor(readonly flow: ModuleFlow) {
    this.layouts = new Layouts(flow.ir);
  }
}

/** The facts about one entry point, from which its metrics, its report and its findings are read. */
export class EntryAnalysis {
  readonly usages: Usages;
  readonly contexts: Contexts;
  readonly divergence: Divergence;
  readonly pressure: EntryPressure;
  readonly contextsOf = perFunction((): Context[] => []);

  constructor(
    readonly module: ModuleAnalysis,
    readonly entry: Entry,
  ) {
    const { ir } = module.flow;
    for (const flow of entry.functions.toReversed()) module.costOf(flow);
    this.usages = new Usages(module.flow, entry);
    this.contexts = new Contexts(entry);
    for (const context of this.contexts.all) this.contextsOf(context.flow).push(context);
    const sources = new Sources(module.flow, entry, this.usages, workgroupOf(ir, entry.func, entry.model));
    this.divergence = new Divergence(ir, this.contexts, sources, module.reconvergenceOf);
    this.pressure = new EntryPressure(entry, module.pressureOf);
  }

  /** The value in the call of its function in which it varies most. */
  worstState(flow: FunctionFlow, { index }: Value): number {
    const { levels } = this.divergence;
    let worst = -1;
    for (const { firstValue } of this.contextsOf(flow))
      if (worst < 0 || levels[firstValue + index] > levels[worst]) worst = firstValue + index;
    return worst;
  }

  levelOf(flow: FunctionFlow, value: Value): Level {
    return this.divergence.levels[this.worstState(flow, value)];
  }

  /** For the start of a block, or for its value of some index. */
  worstParting(flow: FunctionFlow, block: number, index?: number): Parting | undefined {
    let worst: Parting | undefined;
    for (const context of this.contextsOf(flow)) {
      const parting = this.divergence.partingOf(context, block, index);
      if (parting && parting.level > (worst?.level ?? Level.Uniform)) worst = parting;
    }
    return worst;
  }

  /** Those that have a choice. */
  branchesOf({ graph }: FunctionFlow): Value[] {
    const { ir, values } = this.module.flow;
    return graph.blocks.flatMap((block, node) =>
      graph.successors[node].length > 1 ? values[ir.terminator(block)]! : [],
    );
  }

  /** Visits the instructions of its functions that can run. */
  forEachInstruction(visit: (op: Op, value: Value, flow: FunctionFlow) => void): void {
    const { ir } = this.module.flow;
    for (const flow of this.entry.functions) {
      const values = this.module.instructionsOf(flow);
      for (let i = 0; i < values.length; i++) visit(ir.op(values[i].inst), values[i], flow);
    }
  }

  metrics(): Metrics {
    const { entry, module, usages } = this;
    const { ir, variables } = module.flow;
    const sum = (count: (flow: FunctionFlow) => number): number =>
      entry.functions.reduce((all, flow) => all + count(flow), 0);
    const { shortest, longest } = module.costOf(entry.functions[0]);
    const { total, ...classes } = countsOf(longest.tally);
    return {
      instructions: sum((flow) => module.costOf(flow).instructions),
      longestPath: total,
      shortestPath: totalOf(shortest.tally),
      ...classes,
      pressure: this.pressure.peak,
      divergentBranches: sum(
        (flow) => this.branchesOf(flow).filter((branch) => this.levelOf(flow, branch) >= Level.Quad).length,
      ),
      loops: sum(({ graph }) => graph.loops.length),
      descriptors: variables.filter((variable) => usages.of(variable).isUsed && isDescriptor(ir, variable)).length,
      sharedBytes: sharedBytesOf(ir, module.layouts, sharedVariablesOf(module.flow, usages)),
    };
  }
}
