import { NO_NODE, type Node } from '../../../analysis/cfg';
import type { Context, Occurrence } from '../../../analysis/flow/contexts';
import { isInLoop } from '../../../analysis/flow/flow-graph';
import { Role, type Value } from '../../../analysis/flow/values';
import type { EntryAnalysis } from '../../../analysis/uniformity/entry-analysis';
import { reconvergenceOf } from '../../../analysis/uniformity/reconvergence';
import type { Module } from '../../../ir/module';
import { Op } from '../../../spirv/generated/enums';
import type { Trail } from './undefinedness';

const MAX_SLICE = 96;
const MAX_GUARDS = 64;

/**
 * Whether the undefined path may be impossible, since a condition on the way to the use has to do with the one that
 * skipped the write: `if (c) x = 1; ... if (c) use(x)`, or a flag that is set beside the variable.
 */
export function mayBeGuarded(analysis: EntryAnalysis, use: Occurrence, { steps, choices, origin }: Trail): boolean {
  if (choices.length === 0) return false;
  const merges = steps.filter(({ value }) => isMerging(value));
  const marksOf = (choice: Occurrence): string[] => sliceOf(analysis, choice.context, decidersOf(analysis, choice));
  // Compilers put OpUndef on paths that they know a flag or a tag to rule out.
  const isByFlag = (choice: Occurrence): boolean =>
    !isFirstTrip(choice, use) && marksOf(choice).some((mark) => mark.includes('join'));
  if (!origin.value.cell && choices.some(isByFlag)) return true;

  /** For each mark, where the latest guard that has it stands in each context. */
  const latest = new Map<string, Map<Context, Node>>();
  const note = (context: Context, guard: Value, block: Node): void => {
    for (const mark of sliceOf(analysis, context, [guard])) {
      const places = latest.get(mark) ?? new Map<Context, Node>();
      latest.set(mark, places.set(context, Math.max(block, places.get(context) ?? 0)));
    }
  };
  const seen = new Set<number>();
  const since = new Map<Context, Node>();
  for (const { context, value } of merges) since.set(context, Math.min(value.block, since.get(context) ?? Infinity));
  for (const { context, value, vias } of [{ context: use.context, value: use.value, vias: [] }, ...steps]) {
    const isSelection =
      analysis.module.ir.op(value.inst) === Op.Select && !choices.some((choice) => choice.value === value);
    if (isSelection) note(context, value.inputs()[0].from, value.block);
    const guards = [value.block, ...vias].flatMap((block) =>
      guardsOf(analysis, context, block, since.get(context) ?? Infinity),
    );
    for (const guard of [...guards, ...vias.flatMap((via) => branchOf(analysis, context, via))]) {
      if (!seen.has(context.firstValue + guard.index)) note(context, guard, guard.block);
      seen.add(context.firstValue + guard.index);
    }
  }
  const isTestedAfter = ({ context, value }: Occurrence, mark: string): boolean =>
    [...(latest.get(mark) ?? [])].some(([other, block]) => other !== context || block >= value.block);
  return (
    merges.some((merge) => isTestedAfter(merge, markOf(merge.context, merge.value))) ||
    choices.some((choice) => marksOf(choice).some((mark) => isTestedAfter(choice, mark)))
  );
}

function isFirstTrip({ context, value }: Occurrence, use: Occurrence): boolean {
  const loop = context.flow.graph.loopOf[value.block];
  return context === use.context && loop?.header === value.block && isInLoop(loop, use.value.block);
}

/** All the phis of one block share a mark, and so do all the results of one call. */
function markOf({ firstValue }: Context, { role, block, call, index }: Value): string {
  return `${firstValue} ${role === Role.Phi ? `join ${block}` : role === Role.Result ? `call ${call}` : `value ${index}`}`;
}

function isMerging({ role }: Value): boolean {
  return role === Role.Phi || role === Role.Result || role === Role.Incoming;
}

function branchOf({ module }: EntryAnalysis, { flow: { graph } }: Context, block: Node): Value[] {
  return graph.successors[block].length > 1 ? [module.values[module.ir.terminator(graph.blocks[block])]!] : [];
}

/** The conditions that choose among the inputs of a phi or a selection. */
function decidersOf(analysis: EntryAnalysis, { context, value }: Occurrence): Value[] {
  if (value.role !== Role.Phi) return [value.inputs()[0].from];
  const { dominators, loopOf } = context.flow.graph;
  const loop = loopOf[value.block];
  const [first, end] =
    loop?.header === value.block ? [value.block, loop.end] : [dominators.parent[value.block], value.block];
  const deciders: Value[] = [];
  for (let block = first; block < Math.min(end, first + MAX_GUARDS); block++) {
    deciders.push(...branchOf(analysis, context, block));
  }
  return deciders;
}

/** The branches from block `since` on that decide whether a block runs. */
function guardsOf(analysis: EntryAnalysis, context: Context, block: Node, since: Node): Value[] {
  const { dominators, loopOf } = context.flow.graph;
  const { parent } = dominators;
  const reconvergence = reconvergenceOf(context.flow);
  const guards: Value[] = [];
  for (
    let above = parent[block], left = MAX_GUARDS;
    above !== NO_NODE && above >= since && left > 0;
    above = parent[above], left--
  ) {
    // A loop's own test lets the first trip in, or the loop would be pointless.
    const loop = loopOf[above];
    const isLoopTest = loop?.exits.at(0)?.from === above && isInLoop(loop, block);
    if (!isLoopTest && reconvergence.after(above) > block) guards.push(...branchOf(analysis, context, above));
  }
  return guards;
}

/** Names what some conditions are computed from, also in the callers and through calls of predicates. */
function sliceOf({ module }: EntryAnalysis, start: Context, conditions: readonly Value[]): string[] {
  const { ir } = module;
  const marks: string[] = [];
  const slice = new Map<number, Occurrence>();
  const add = (context: Context, { origin }: Value): unknown =>
    slice.set(context.firstValue + origin.index, { context, value: origin });
  for (const condition of conditions) add(start, condition);
  for (const { context, value } of slice.values()) {
    if (marks.length > MAX_SLICE) break;
    if (value.constant) continue;
    marks.push(sourceMarkOf(ir, context, value));
    // A short-circuit condition hides its operands behind a phi of booleans.
    const isFlag = ir.opOf(value.type) === Op.TypeBool;
    if ((value.role === Role.Instruction && !value.isOpaque) || (value.role === Role.Phi && isFlag)) {
      for (const { from } of value.inputs()) add(context, from);
    } else if (value.role === Role.Result && isFlag && !value.cell) {
      for (const argument of context.flow.calls[value.call].args) add(context, argument);
    } else if (value.role === Role.Incoming) {
      for (const caller of context.callers) add(caller.context, caller.call.args[value.slot]);
    }
  }
  return marks;
}

/** Two loads of one constant address get the same mark. */
function sourceMarkOf(ir: Module, context: Context, value: Value): string {
  if (value.role === Role.Global) return `global ${value.inst}`;
  if (!value.isOpaque || ir.op(value.inst) !== Op.Load) return markOf(context, value);
  const pointer = ir.def(ir.arg(value.inst, 0));
  if (!ir.blockOf(pointer)) return `load ${ir.id(pointer)}`;
  const path = ir.args(pointer).map((id) => (ir.blockOf(ir.def(id)) ? '*' : id));
  return `load ${path.join()}`;
}
