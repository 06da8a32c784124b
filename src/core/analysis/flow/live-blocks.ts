import { derived } from '../../ir/module-cache';
import { asBoolean, asInteger } from '../../semantics/constants/folder';
import { Op } from '../../spirv/generated/enums';
import type { Node } from '../cfg';
import { greatestValue } from '../known-bits';
import type { FunctionFlow } from './function-flow';
import type { ModuleFlow } from './module-flow';
import { Role, type Value } from './values';

/** False where a condition with a known outcome guards the block, as `if (i > 0)` does in an unrolled first trip. */
export function canRun(flow: FunctionFlow, block: Node): boolean {
  return liveEdgesOf(flow).has(block);
}

/** For an edge of the flow graph. */
export function canBranch(flow: FunctionFlow, from: Node, to: Node): boolean {
  const targets = liveEdgesOf(flow).get(from);
  return targets !== undefined && (targets.length > 1 || targets[0] === to);
}

/** For each block that can run, where it can go. */
const liveEdgesOf = derived(({ module, graph: { successors, blocks } }: FunctionFlow) => {
  const { ir } = module;
  const targetsOf = (node: Node): readonly Node[] => {
    const branch = successors[node].length === 2 ? module.values[ir.terminator(blocks[node])] : undefined;
    const isConditional = branch && ir.op(branch.inst) === Op.BranchConditional;
    const outcome = isConditional ? outcomeOf(module, branch.firstInput!.from.origin) : undefined;
    return outcome === undefined ? successors[node] : [successors[node][outcome ? 0 : 1]];
  };
  const live = new Map([[0, targetsOf(0)]]);
  for (const targets of live.values())
    for (const target of targets) if (!live.has(target)) live.set(target, targetsOf(target));
  return live;
});

/** Besides constants, it knows the bounds check that a remainder or a mask has already settled: `x % 6 < 6`. */
function outcomeOf(module: ModuleFlow, condition: Value): boolean | undefined {
  const { ir } = module;
  if (condition.constant) return asBoolean(condition.constant);
  if (condition.role !== Role.Instruction || ir.op(condition.inst) !== Op.ULessThan) return undefined;
  const [index, { constant }] = condition.inputs().map(({ from }) => from.origin);
  const length = constant && asInteger(constant);
  if (length === undefined || index.role !== Role.Instruction || index.type !== ir.type(index.inst)) return undefined;
  return greatestValue(module, ir.id(index.inst)) < length ? true : undefined;
}
