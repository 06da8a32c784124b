import { isInLoop, type Loop } from '../../../analysis/flow/flow-graph';
import type { FunctionFlow } from '../../../analysis/flow/function-flow';
import { tripCountsOf } from '../../../analysis/flow/trip-counts';
import { Role, type Value } from '../../../analysis/flow/values';
import type { EntryAnalysis } from '../../../analysis/uniformity/entry-analysis';
import { append } from '../../../base/maps';
import { isVolatileAccess } from '../../../semantics/accesses';
import { Effect, effectOf } from '../../../semantics/effects';
import { storageOf } from '../../../semantics/pointers';
import { Op, StorageClass } from '../../../spirv/generated/enums';
import { costOf } from '../measures/instruction-cost';
import { finding } from '../model/finding-kinds';
import type { Finding } from '../model/types';
import type { Places } from '../places/places';

/** Loads and samples that give the same result in each trip of their innermost loop. Each loop gets one of each kind. */
export function invariantFindings(analysis: EntryAnalysis, places: Places): Finding[] {
  return analysis.entry.functions.flatMap((flow) => {
    if (flow.graph.loops.length === 0) return [];
    const [loads, samples] = invariantsOf(analysis, flow);
    const describe = (id: 'loop-invariant-load' | 'loop-invariant-sample', [first, ...others]: Value[]): Finding => {
      const more =
        others.length > 0 ? `, as ${others.length === 1 ? 'does one other' : `do ${others.length} others`}` : '';
      return finding(id, places.of(first.inst), `It gives the same result in every trip of its loop${more}.`);
    };
    return [
      ...[...loads.values()].map((values) => describe('loop-invariant-load', values)),
      ...[...samples.values()].map((values) => describe('loop-invariant-sample', values)),
    ];
  });
}

function invariantsOf(analysis: EntryAnalysis, flow: FunctionFlow): Map<Loop, Value[]>[] {
  const { ir, shapes, values: principals } = analysis.module;
  const { graph } = flow;
  const trips = tripCountsOf(flow);
  const [loads, samples] = [new Map<Loop, Value[]>(), new Map<Loop, Value[]>()];
  /** By value: the innermost loop from trip to trip of which it can change. */
  const changesIn = new Array<Loop | undefined>(flow.values.length).fill(undefined);
  for (const value of flow.values) {
    const loop = graph.loopOf[value.block];
    if (!loop) continue;
    let changing = isRepeatable(analysis, value) ? undefined : loop;
    for (let link = value.firstInput; link && changing !== loop; link = link.nextInput) {
      let around = changesIn[link.from.index];
      while (around && !isInLoop(around, value.block)) around = around.parent;
      if (around && around.depth > (changing?.depth ?? 0)) changing = around;
    }
    changesIn[value.index] = changing;
    if (changing === loop || principals[value.inst] !== value || !value.firstUse) continue;
    const count = trips[loop.index];
    if (count && count.repeats + Number(loop.latches.includes(count.test)) < 2) continue;
    const [, , texture, memory] = costOf(ir, shapes, value.inst) ?? [];
    const op = ir.op(value.inst);
    const isQuery = op >= Op.ImageQueryFormat && op <= Op.ImageQuerySamples;
    // A load that few trips run is often cheaper where it is.
    const found = texture && !isQuery ? samples : memory && graph.runsEachTrip(loop, value.block) ? loads : undefined;
    if (found) append(found, loop, value);
  }
  return [loads, samples];
}

/** Whether the same inputs give the same value. */
function isRepeatable({ module, usages }: EntryAnalysis, { role, inst, isOpaque }: Value): boolean {
  const { ir } = module;
  if (role === Role.Written || role === Role.Undefined) return true;
  if (role !== Role.Instruction) return false;
  const op = ir.op(inst);
  if (op === Op.ImageRead) return !usages.writesImages;
  if (op !== Op.Load) return effectOf(ir, inst) <= Effect.Derivative;
  if (!isOpaque) return true;
  const storage = storageOf(ir, ir.arg(inst, 0));
  const isBuffer =
    storage === StorageClass.StorageBuffer ||
    storage === StorageClass.Uniform ||
    storage === StorageClass.PhysicalStorageBuffer;
  if (effectOf(ir, inst) === Effect.Guarded) return true;
  return isBuffer && !isVolatileAccess(ir, inst) && !usages.mayWrite(module.rootOf(ir.arg(inst, 0)));
}
