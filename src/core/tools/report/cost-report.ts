import { isInLoop, type Loop } from '../../analysis/flow/flow-graph';
import type { FunctionFlow } from '../../analysis/flow/function-flow';
import { tripCountsOf } from '../../analysis/flow/trip-counts';
import type { EntryAnalysis } from '../../analysis/uniformity/entry-analysis';
import { Level } from '../../analysis/uniformity/sources';
import { getOrAdd } from '../../base/maps';
import { Op } from '../../spirv/generated/enums';
import { entryPressureOf } from './measures/entry-pressure';
import { callCostOf, instructionsOf } from './measures/function-cost';
import { pressureOf } from './measures/function-pressure';
import { addTo, capped, costOf, countsOf, emptyTally, totalOf, type Tally } from './measures/instruction-cost';
import type { MetricName } from './model/metrics';
import {
  COST_CLASSES,
  UNIFORMITIES,
  type BlockCost,
  type CostReport,
  type Costs,
  type Detail,
  type FunctionCost,
  type InstructionFigures,
  type LineCost,
  type LoopCost,
} from './model/types';
import type { Places } from './places/places';

/** How often something runs on the shortest and on the longest path. */
interface Runs {
  shortest: number;
  longest: number;
}

class Share {
  private readonly once = emptyTally();
  private readonly shortest = emptyTally();
  private readonly longest = emptyTally();

  add(cost: Readonly<Tally>, runs: Runs): this {
    addTo(this.once, cost);
    addTo(this.shortest, cost, runs.shortest);
    addTo(this.longest, cost, runs.longest);
    return this;
  }

  include(part: Share): void {
    addTo(this.once, part.once);
    addTo(this.shortest, part.shortest);
    addTo(this.longest, part.longest);
  }

  get costs(): Costs {
    return { once: countsOf(this.once), shortest: countsOf(this.shortest), longest: countsOf(this.longest) };
  }
}

/** Divides an entry point's cost among its functions, loops, lines and blocks. */
export class CostBreakdown {
  private readonly calls = new Map<FunctionFlow, Runs>();

  constructor(
    private readonly analysis: EntryAnalysis,
    private readonly places: Places,
  ) {
    const { functions } = analysis.entry;
    functions.forEach((flow, index) =>
      this.calls.set(flow, { shortest: Number(index === 0), longest: Number(index === 0) }),
    );
    for (const flow of functions) {
      for (const { value, callee } of flow.calls) {
        const [runs, calls] = [this.runsOf(flow, value.block), this.calls.get(callee)!];
        calls.shortest = capped(calls.shortest + runs.shortest);
        calls.longest = capped(calls.longest + runs.longest);
      }
    }
  }

  report(): CostReport {
    const { analysis, places } = this;
    const whole = new Share();
    const functions = analysis.entry.functions.map((flow): FunctionCost => {
      const { blocks, shortest, longest } = callCostOf(flow);
      const share = new Share();
      blocks.forEach((cost, block) => share.add(cost, this.runsOf(flow, block)));
      whole.include(share);
      return {
        place: places.of(places.ir.def(flow.func)),
        name: places.functionName(flow.func),
        calls: this.calls.get(flow)!.longest,
        ...share.costs,
        perCall: { shortest: countsOf(shortest.tally), longest: countsOf(longest.tally) },
      };
    });
    const loops = analysis.entry.functions.flatMap((flow) => this.loopsOf(flow));
    const unknownLoops = loops.filter(({ trips }) => trips === undefined).length;
    const unbounded = unknownLoops > 0 ? this.unboundedMetrics() : undefined;
    return { ...whole.costs, unknownLoops, unbounded, functions, loops, lines: this.lines() };
  }

  detail(): Detail {
    const { analysis, places } = this;
    const blocks: BlockCost[] = [];
    const instructions: InstructionFigures[] = [];
    for (const flow of analysis.entry.functions) {
      for (const block of places.ir.blocks(flow.func).map((label) => flow.graph.node(label))) {
        if (block < 0) continue;
        const figures = this.figuresOf(flow, block);
        const runs = this.runsOf(flow, block);
        for (const row of figures) instructions.push(row);
        blocks.push({
          place: places.ofBlock(flow, block),
          loop: this.uidOf(flow, flow.graph.loopOf[block]),
          runs: runs.longest,
          pressure: figures.reduce((most, { pressure }) => Math.max(most, pressure), 0),
          flow: UNIFORMITIES[analysis.worstParting(flow, block)?.level ?? Level.Uniform],
          ...new Share().add(callCostOf(flow).blocks[block], runs).costs,
        });
      }
    }
    return { blocks, instructions };
  }

  /** On any path, since with enough trips that would be the longest. */
  private unboundedMetrics(): MetricName[] {
    const tally = emptyTally();
    const repeated = new Set<FunctionFlow>();
    for (const flow of this.analysis.entry.functions) {
      const trips = tripCountsOf(flow);
      const unknown = flow.graph.loops.filter(({ index }) => !trips[index]);
      const repeats = (block: number): boolean => repeated.has(flow) || unknown.some((loop) => isInLoop(loop, block));
      callCostOf(flow).blocks.forEach((cost, block) => repeats(block) && addTo(tally, cost));
      for (const { value, callee } of flow.calls) if (repeats(value.block)) repeated.add(callee);
    }
    const counts = countsOf(tally);
    return ['longestPath', ...COST_CLASSES.filter((name) => counts[name] > 0)];
  }

  private figuresOf(flow: FunctionFlow, block: number): InstructionFigures[] {
    const { analysis } = this;
    const { module } = analysis;
    const { ir } = module;
    const { after } = pressureOf(flow);
    const held = entryPressureOf(analysis.entry).heldFor(flow);
    const lastValues = new Map(flow.code[block].map((value) => [value.inst, value]));
    return instructionsOf(module, flow, block).map((inst) => {
      const value = module.values[inst]!;
      const callee = ir.op(inst) === Op.FunctionCall ? module.flows.get(ir.arg(inst, 0)) : undefined;
      const own = costOf(ir, module.shapes, inst);
      const hasValue = ir.type(inst)
        ? ir.opOf(ir.type(inst)) !== Op.TypeVoid && ir.op(inst) !== Op.Variable
        : own && inst === ir.terminator(ir.blockOf(inst));
      return {
        uid: inst,
        block: ir.def(flow.graph.blocks[block]),
        cost: totalOf((callee && callCostOf(callee).longest.tally) ?? own ?? []),
        costClass: own && COST_CLASSES[own.indexOf(Math.max(...own))],
        pressure: held + after[lastValues.get(inst)!.index],
        uniformity: hasValue ? UNIFORMITIES[analysis.levelOf(flow, value)] : undefined,
      };
    });
  }

  private runsOf(flow: FunctionFlow, block: number): Runs {
    const { shortest, longest } = callCostOf(flow);
    const calls = this.calls.get(flow)!;
    return {
      shortest: capped(calls.shortest * shortest.runs[block]),
      longest: capped(calls.longest * longest.runs[block]),
    };
  }

  private uidOf({ graph }: FunctionFlow, loop: Loop | undefined): number | undefined {
    return loop && this.places.ir.def(graph.blocks[loop.header]);
  }

  private loopsOf(flow: FunctionFlow): LoopCost[] {
    const { loops, loopOf } = flow.graph;
    const { blocks } = callCostOf(flow);
    const trips = tripCountsOf(flow);
    const shares = loops.map(() => new Share());
    blocks.forEach((cost, block) => loopOf[block] && shares[loopOf[block].index].add(cost, this.runsOf(flow, block)));
    for (const { index, parent } of loops.toReversed()) if (parent) shares[parent.index].include(shares[index]);
    return loops.map((loop) => {
      const count = trips[loop.index];
      return {
        place: this.places.ofBlock(flow, loop.header),
        parent: this.uidOf(flow, loop.parent),
        depth: loop.depth,
        trips: count && count.repeats + Number(loop.latches.includes(count.test)),
        canLeaveEarly: loop.exits.length > 1 || count?.isUpperBound === true,
        ...shares[loop.index].costs,
      };
    });
  }

  private lines(): LineCost[] {
    const { ir, sourceMap } = this.places;
    const byFile = sourceMap.files.all.map(() => new Map<number, { uid: number; share: Share }>());
    this.analysis.forEachInstruction((_, { inst, block }, flow) => {
      const place = sourceMap.placeOf(inst);
      const cost = place && costOf(ir, this.analysis.module.shapes, inst);
      if (!cost) return;
      const { share } = getOrAdd(byFile[place.file], place.line, () => ({ uid: inst, share: new Share() }));
      share.add(cost, this.runsOf(flow, block));
    });
    return byFile
      .flatMap((lines, file) =>
        [...lines].map(([line, { uid, share }]) => ({
          file: sourceMap.files.all[file].name,
          line,
          uid,
          ...share.costs,
        })),
      )
      .sort((a, b) => b.longest.total - a.longest.total || b.once.total - a.once.total);
  }
}
