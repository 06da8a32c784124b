import { derived } from '../../ir/module-cache';
import type { Op } from '../../spirv/generated/enums';
import { Contexts } from '../flow/contexts';
import type { FunctionFlow } from '../flow/function-flow';
import type { Entry, ModuleFlow } from '../flow/module-flow';
import { Usages } from '../flow/usage';
import type { Value } from '../flow/values';
import { workgroupOf } from '../workgroup';
import { Divergence, type Parting } from './divergence';
import { Level, Sources } from './sources';

const principalsOf = derived(({ module, values }: FunctionFlow) =>
  values.filter((value) => module.values[value.inst] === value),
);

/** What one entry point does with memory, and how far its values and its control flow vary. */
export class EntryAnalysis {
  readonly usages: Usages;
  readonly contexts: Contexts;
  readonly divergence: Divergence;

  constructor(
    readonly module: ModuleFlow,
    readonly entry: Entry,
  ) {
    const { ir } = module;
    this.usages = new Usages(module, entry);
    this.contexts = new Contexts(entry);
    const sources = new Sources(module, entry, this.usages, workgroupOf(ir, entry.func, entry.model));
    this.divergence = new Divergence(ir, this.contexts, sources);
  }

  /** The value in the call of its function in which it varies most. */
  worstState(flow: FunctionFlow, { index }: Value): number {
    const { levels } = this.divergence;
    let worst = -1;
    for (const { firstValue } of this.contexts.of(flow))
      if (worst < 0 || levels[firstValue + index] > levels[worst]) worst = firstValue + index;
    return worst;
  }

  levelOf(flow: FunctionFlow, value: Value): Level {
    return this.divergence.levels[this.worstState(flow, value)];
  }

  /** For the start of a block, or for its value of some index. */
  worstParting(flow: FunctionFlow, block: number, index?: number): Parting | undefined {
    let worst: Parting | undefined;
    for (const context of this.contexts.of(flow)) {
      const parting = this.divergence.partingOf(context, block, index);
      if (parting && parting.level > (worst?.level ?? Level.Uniform)) worst = parting;
    }
    return worst;
  }

  /** Those that have a choice. */
  branchesOf({ graph }: FunctionFlow): Value[] {
    const { ir, values } = this.module;
    return graph.blocks.flatMap((block, node) =>
      graph.successors[node].length > 1 ? values[ir.terminator(block)]! : [],
    );
  }

  /** Visits the instructions of its functions that can run. */
  forEachInstruction(visit: (op: Op, value: Value, flow: FunctionFlow) => void): void {
    const { ir } = this.module;
    for (const flow of this.entry.functions) {
      const values = principalsOf(flow);
      for (let i = 0; i < values.length; i++) visit(ir.op(values[i].inst), values[i], flow);
    }
  }
}
