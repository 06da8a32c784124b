import { asBoolean, asInteger } from '../../../semantics/constants/folder';
import { Op } from '../../../spirv/generated/enums';
import type { Node } from '../../../analysis/cfg';
import type { FunctionFlow } from '../../../analysis/flow/function-flow';
import type { ModuleFlow } from '../../../analysis/flow/module-flow';
import { Role, type Value } from '../../../analysis/flow/values';

/** For each block that can run, where it can go. */
const known = new WeakMap<FunctionFlow, ReadonlyMap<Node, readonly Node[]>>();

/** False where a condition with a known outcome guards the block, as `if (i > 0)` does in an unrolled first trip. */
export function canRun(module: ModuleFlow, flow: FunctionFlow, block: Node): boolean {
  return liveEdgesOf(module, flow).has(block);
}

/** For an edge of the flow graph. */
export function canBranch(module: ModuleFlow, flow: FunctionFlow, from: Node, to: Node): boolean {
  const targets = liveEdgesOf(module, flow).get(from);
  return targets !== undefined && (targets.length > 1 || targets[0] === to);
}

function liveEdgesOf(module: ModuleFlow, flow: FunctionFlow): ReadonlyMap<Node, readonly Node[]> {
  if (known.has(flow)) return known.get(flow)!;
  const { ir } = module;
  const { successors, blocks } = flow.graph;
  const targetsOf = (node: Node): readonly Node[] => {
    const branch = successors[node].length === 2 ? module.values[ir.terminator(blocks[node])] : undefined;
    const outcome =
      branch && ir.op(branch.inst) === Op.BranchConditional
        ? outcomeOf(module, branch.firstInput!.from.origin)
        : undefined;
    return outcome === undefined ? successors[node] : [successors[node][outcome ? 0 : 1]];
  };
  const live = new Map([[0, targetsOf(0)]]);
  for (const targets of live.values())
    for (const target of targets) if (!live.has(target)) live.set(target, targetsOf(target));
  known.set(flow, live);
  return live;
}

/** Besides constants, it knows the bounds check that a remainder or a mask has already settled: `x % 6 < 6`. */
function outcomeOf({ ir }: ModuleFlow, condition: Value): boolean | undefined {
  if (condition.constant) return asBoolean(condition.constant);
  const operands = (value: Value, ...ops: Op[]): [Value, bigint] | undefined => {
    if (value.role !== Role.Instruction || !ops.includes(ir.op(value.inst))) return undefined;
    const [left, right] = value.inputs().map(({ from }) => from.origin);
    const number = right.constant && asInteger(right.constant);
    return number === undefined ? undefined : [left, number];
  };
  const [index, length] = operands(condition, Op.ULessThan) ?? [];
  const [, bound] = (index && operands(index, Op.UMod, Op.BitwiseAnd)) ?? [];
  if (!index || bound === undefined || length === undefined) return undefined;
  return (ir.op(index.inst) === Op.UMod ? bound - 1n : bound) < length ? true : undefined;
}
