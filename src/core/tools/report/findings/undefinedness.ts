import type { Node } from '../../../analysis/cfg';
import type { Context, Occurrence } from '../../../analysis/flow/contexts';
import { isInLoop } from '../../../analysis/flow/flow-graph';
import { canBranch } from '../../../analysis/flow/live-blocks';
import { NO_CAUSE, Propagation } from '../../../analysis/flow/propagation';
import type { Lanes } from '../../../analysis/flow/shapes';
import { tripCountsOf } from '../../../analysis/flow/trip-counts';
import { Role, type Link, type Value } from '../../../analysis/flow/values';
import type { EntryAnalysis } from '../../../analysis/uniformity/entry-analysis';
import { storageOf } from '../../../semantics/pointers';
import { ExecutionModel, Op, StorageClass } from '../../../spirv/generated/enums';

/** How an undefined lane gets to a value. */
export interface Trail {
  /** From that value back. A phi's `vias` are the blocks from which the lane comes. */
  readonly steps: readonly (Occurrence & { readonly vias: readonly Node[] })[];
  readonly origin: Occurrence;
  /** The phis and selections at which a defined value can come instead. */
  readonly choices: readonly Occurrence[];
  /** Whether a write on the way may have been to this lane, or the search gave up. */
  readonly isDoubtful: boolean;
}

const MAX_TRAIL = 2000;
const SHARES_OUTPUTS = [ExecutionModel.TessellationControl, ExecutionModel.MeshEXT, ExecutionModel.MeshNV];

/** Which lanes may be undefined. Copying them is harmless, so they are followed up to where they are put to use. */
export class Undefinedness extends Propagation {
  readonly uses: { readonly context: Context; readonly link: Link }[] = [];
  private readonly deferred = new Map<Link, Set<Context>>();

  constructor(private readonly analysis: EntryAnalysis) {
    super(analysis.contexts);
    const { shapes } = analysis.module;
    const sharesOutputs = SHARES_OUTPUTS.some((model) => model === analysis.entry.model);
    for (const flow of analysis.entry.functions) {
      for (const value of flow.values) {
        if (
          value.role !== Role.Undefined ||
          shapes.components(value.type) === 0 ||
          (sharesOutputs && this.isOutput(value))
        )
          continue;
        for (const context of analysis.contexts.of(flow)) this.give(context, value, value.lanes, NO_CAUSE);
      }
    }
    do {
      this.settle();
      for (const [link, contexts] of this.deferred) for (const context of contexts) this.leaveLoop(context, link);
    } while (!this.isSettled);
  }

  lanesOf(context: Context, value: Value): Lanes {
    return this.lanes[context.firstValue + value.index];
  }

  sourceOf(context: Context, value: Value): Value {
    return this.contexts.occurrence(this.sources[context.firstValue + value.index]).value;
  }

  isOutput({ cell }: Value): boolean {
    return cell !== 0 && storageOf(this.analysis.module.ir, cell) === StorageClass.Output;
  }

  /** Follows the lowest of some undefined lanes back. */
  trail(context: Context, value: Value, lanes: Lanes): Trail | undefined {
    const { ir } = this.analysis.module;
    const steps = [{ context, value, lanes: lanes & -lanes, vias: new Array<Node>() }];
    const seen = new Set<number>();
    const choices: Occurrence[] = [];
    let isDoubtful = false;
    const follow = (context: Context, value: Value, wanted: Lanes): boolean => {
      const undefinedLanes = this.lanesOf(context, value) & wanted;
      const state = context.firstValue + value.index;
      if (undefinedLanes && !seen.has(state)) steps.push({ context, value, lanes: undefinedLanes, vias: [] });
      seen.add(state);
      return undefinedLanes !== 0n;
    };
    for (const step of steps) {
      const { context, value, lanes } = step;
      if (steps.length > MAX_TRAIL) return undefined;
      if (value.role === Role.Incoming)
        for (const caller of context.callers) follow(caller.context, caller.call.args[value.slot], lanes);
      if (value.role === Role.Result)
        follow(context.callees[value.call], context.callees[value.call].flow.outgoing[value.slot], lanes);
      const links = value.inputs().filter((link) => link.backward(lanes) && (link.isMove || !link.spread));
      let isDefined = false;
      for (const link of links) {
        if (!this.isTaken(context, link)) continue;
        if (!follow(context, link.from, link.backward(lanes))) isDefined ||= link.isMove;
        else if (link.via >= 0) step.vias.push(link.via);
      }
      const isChoice = value.role === Role.Phi || ir.op(value.inst) === Op.Select;
      if (isChoice && isDefined) choices.push(step);
      isDoubtful ||= !isChoice && (isDefined || links.filter(({ isMove }) => isMove).length > 1);
    }
    const origin = steps.find((step) => step.value.role === Role.Undefined);
    return origin && { steps, origin, choices, isDoubtful };
  }

  protected crosses(link: Link, lanes: Lanes, context: Context): boolean {
    const { from, to } = link;
    if (!(lanes & link.taken) || !this.isTaken(context, link)) return false;
    if (this.isSureToRepeat(context, link)) {
      this.deferred.set(link, (this.deferred.get(link) ?? new Set<Context>()).add(context));
      return false;
    }
    const isExport = to.role === Role.Written && this.isOutput(to) && !this.isOutput(this.sourceOf(context, from));
    // Arithmetic on a partly undefined vector is harmless as long as those components are dropped.
    if (!isExport && (link.isMove || (!link.spread && lanes !== from.lanes))) return true;
    this.uses.push({ context, link });
    return false;
  }

  protected onReach(): void {
    // Only the uses matter.
  }

  /** False for a phi's input from an edge that cannot be taken, or only by an invocation that has no effect any more. */
  private isTaken({ flow }: Context, { via, to }: Link): boolean {
    if (via < 0) return true;
    const module = this.analysis.module;
    const isDemoted = flow.code[via].slice(-3).some(({ inst }) => module.ir.op(inst) === Op.DemoteToHelperInvocation);
    return !isDemoted && canBranch(flow, via, to.block);
  }

  /** Whether a link takes a header's phi out of a loop that goes round before it is left. */
  private isSureToRepeat({ flow }: Context, { from, to }: Link): boolean {
    const loop = flow.graph.loopOf[from.block];
    if (from.role !== Role.Phi || loop?.header !== from.block || isInLoop(loop, to.block)) return false;
    const count = tripCountsOf(flow)[loop.index];
    return !!count && count.repeats > 0 && !count.isUpperBound;
  }

  private leaveLoop(context: Context, link: Link): void {
    const { from, to } = link;
    const repeated = from
      .inputs()
      .reduce((lanes, input) => (input.via >= from.block ? lanes | this.lanesOf(context, input.from) : lanes), 0n);
    if (link.isMove) this.give(context, to, link.forward(repeated), context.firstValue + from.index);
    else if (repeated & link.taken) this.uses.push({ context, link });
  }
}
