import type { Id } from '../../ir/handles';
import { derived } from '../../ir/module-cache';
import { Op } from '../../spirv/generated/enums';
import type { Node } from '../cfg';
import { Induction, type LoopValues } from '../induction';
import { isInLoop, type Loop } from './flow-graph';
import type { FunctionFlow } from './function-flow';
import type { ModuleFlow } from './module-flow';
import { Role, type Value } from './values';

export interface TripCount {
  /** The block whose branch ends the loop. */
  readonly test: Node;
  /** How often that branch says to stay. */
  readonly repeats: number;
  /** Whether the count is only one of the conditions of that branch. */
  readonly isUpperBound: boolean;
}

const MAX_SLICE = 32;
const MAX_SIMULATED_TRIPS = 4096;

/** By loop. */
export const tripCountsOf = derived((flow: FunctionFlow) => flow.graph.loops.map((loop) => tripCountOf(flow, loop)));

/** The count of the exit that ends a loop first. */
function tripCountOf({ module, graph }: FunctionFlow, loop: Loop): TripCount | undefined {
  const { ir } = module;
  let best: TripCount | undefined;
  for (const { from: test, to } of loop.exits) {
    const branch = ir.terminator(graph.blocks[test]);
    if (ir.op(branch) !== Op.BranchConditional || graph.loopOf[test] !== loop || !graph.runsEachTrip(loop, test))
      continue;
    const staysIf = ir.arg(branch, 1) !== graph.blocks[to];
    const condition = module.values[branch]!.firstInput!.from.origin;
    const isOneOf =
      condition.role === Role.Instruction && ir.op(condition.inst) === (staysIf ? Op.LogicalAnd : Op.LogicalOr);
    for (const part of isOneOf ? condition.inputs().map(({ from }) => from.origin) : [condition]) {
      const induction = new Induction(module.folder, valuesOf(module, loop), part, staysIf, MAX_SLICE);
      const repeats = induction.repeats(MAX_SIMULATED_TRIPS);
      if (repeats !== undefined && repeats < (best?.repeats ?? Infinity))
        best = { test, repeats, isUpperBound: isOneOf };
    }
  }
  return best;
}

/** Constants, globals and parameters go by their ids. */
function valuesOf({ ir, values, folder }: ModuleFlow, loop: Loop): LoopValues<Value | Id> {
  return {
    of: (id) => values[ir.def(id)]?.origin ?? id,
    constantOf: (value) => (typeof value === 'number' ? folder.constantOf(value) : value.constant),
    counterOf(value) {
      if (typeof value === 'number' || value.role !== Role.Phi || value.block !== loop.header) return undefined;
      const inputs = value.inputs();
      const [entry, back] = [false, true].map((isInside) => inputs.find(({ via }) => isInLoop(loop, via) === isInside));
      return inputs.length === 2 && entry && back ? { first: entry.from.constant, next: back.from.origin } : undefined;
    },
    definitionOf(value) {
      if (typeof value === 'number' || value.role !== Role.Instruction || value.isOpaque) return undefined;
      return isInLoop(loop, value.block) ? { inst: value.inst, order: value.index } : undefined;
    },
  };
}
