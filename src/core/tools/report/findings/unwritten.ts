import { memberDecorationsOf } from '../../../ir/decorations';
import type { Id } from '../../../ir/handles';
import { storageOf } from '../../../semantics/pointers';
import { Decoration, ExecutionModel, Op, StorageClass } from '../../../spirv/generated/enums';
import type { Occurrence } from '../../../analysis/flow/contexts';
import type { Lanes } from '../../../analysis/flow/shapes';
import { Role } from '../../../analysis/flow/values';
import { memberNamesOf } from '../interface/type-names';
import type { EntryAnalysis } from '../../../analysis/uniformity/entry-analysis';
import { finding } from '../model/finding-kinds';
import type { Places } from '../places/places';
import type { Finding, Step } from '../model/types';
import { mayBeGuarded } from './guards';
import { canRun } from '../../../analysis/flow/live-blocks';
import { Undefinedness, type Trail } from './undefinedness';

/** How many uses of one undefined value are looked into, before it is let go. */
const MAX_ATTEMPTS = 12;
/** HLSL copies a payload that the callee is to fill, defined or not. */
const HANDED_OVER = [StorageClass.RayPayloadKHR, StorageClass.CallableDataKHR];

export function unwrittenFindings(analysis: EntryAnalysis, places: Places): Finding[] {
  const undefinedness = new Undefinedness(analysis);
  return [...readFindings(analysis, places, undefinedness), ...outputFindings(analysis, places, undefinedness)];
}

function readFindings(analysis: EntryAnalysis, places: Places, undefinedness: Undefinedness): Finding[] {
  const module = analysis.module;
  const { ir } = module;
  const findings: Finding[] = [];
  const attempts = new Map<number, number>();
  const reported = new Set<number>();
  for (const { context, link } of undefinedness.uses) {
    const { from, to } = link;
    const lanes = undefinedness.lanesOf(context, from) & link.taken;
    const source = undefinedness.sourceOf(context, from);
    const tried = attempts.get(source.inst) ?? 0;
    // Compilers fill unused components with OpUndef, and structs go to memory with their padding.
    const mayBePartial = !source.cell || (ir.op(to.inst) === Op.Store && !undefinedness.isOutput(to));
    if (tried >= MAX_ATTEMPTS || reported.has(source.inst) || (mayBePartial && lanes !== from.lanes)) continue;
    if (ir.op(to.inst) === Op.Store && HANDED_OVER.includes(storageOf(ir, ir.arg(to.inst, 0)))) continue;
    attempts.set(source.inst, tried + 1);
    const trail = undefinedness.trail(context, from, lanes);
    if (!trail || trail.isDoubtful || reported.has(trail.origin.value.inst) || !canRun(context.flow, to.block))
      continue;
    if (mayBeGuarded(analysis, { context, value: to }, trail)) continue;
    const { origin, steps, choices } = trail;
    reported.add(origin.value.inst);
    const loads = steps.filter(({ value }) => ir.op(value.inst) === Op.Load);
    const read = (loads.find((load) => load.context === origin.context) ?? loads.at(0))?.value;
    const subject = read ? places.variableName(read.cell || module.rootOf(ir.arg(read.inst, 0))) : 'An operand';
    const isWhole = lanes === from.lanes && (!read || read.origin !== read);
    const part = isWhole ? subject : `Part of ${subject}`;
    const reason =
      choices.length > 0 ? `${part} is not written on every path to here.` : `${part} has not been written.`;
    const use = read ? [{ place: places.of(to.inst), note: 'uses it' }] : [];
    findings.push(
      finding('uninitialized-read', places.of((read ?? to).inst), reason, [...use, ...chainOf(places, trail)]),
    );
  }
  return findings;
}

function outputFindings(analysis: EntryAnalysis, places: Places, undefinedness: Undefinedness): Finding[] {
  const { ir } = places;
  const [main] = analysis.contexts.all;
  const exports: Occurrence[] =
    analysis.entry.model === ExecutionModel.Geometry
      ? analysis.contexts.all.flatMap((context) =>
          context.flow.values
            .filter(({ role, slot }) => role === Role.Outgoing && slot < 0)
            .map((value) => ({ context, value })),
        )
      : main.flow.outgoing.map((value) => ({ context: main, value }));
  const findings: Finding[] = [];
  const reported = new Set<Id>();
  for (const { context, value } of exports) {
    const lanes = undefinedness.lanesOf(context, value);
    if (
      !lanes ||
      !undefinedness.isOutput(value) ||
      reported.has(value.cell) ||
      !analysis.usages.of(value.cell).isWritten
    )
      continue;
    for (const part of writtenParts(analysis, places, value.cell, value.type)) {
      const trail = lanes & part.lanes ? undefinedness.trail(context, value, lanes & part.lanes) : undefined;
      if (!trail || trail.isDoubtful || mayBeGuarded(analysis, { context, value }, trail)) continue;
      reported.add(value.cell);
      const subject = `${(lanes & part.lanes) === part.lanes ? 'Output' : 'Part of output'} ${part.name}`;
      const fault = trail.choices.length > 0 ? 'is not written on every path' : 'is not written';
      const reason = `${subject} ${fault}${ir.op(value.inst) === Op.EmitVertex ? ' for this vertex' : ''}.`;
      findings.push(
        finding('unwritten-output', places.of(value.inst, part.name), reason, chainOf(places, trail).slice(0, -1)),
      );
    }
  }
  return findings;
}

/** Of a block of built-ins, only the members that the shader sets anywhere have to be set everywhere. */
function writtenParts(
  { module, usages }: EntryAnalysis,
  places: Places,
  output: Id,
  type: Id,
): { name: string; lanes: Lanes }[] {
  const { ir, shapes } = module;
  if (!memberDecorationsOf(ir, type).some(({ decoration }) => decoration === Decoration.BuiltIn)) {
    return [{ name: places.variableName(output), lanes: shapes.lanes(type) }];
  }
  const { parts } = usages.of(output);
  return memberNamesOf(ir, type).flatMap((name, index) =>
    parts.member(index) ? { name, lanes: shapes.atPath(type, [index]).lanes } : [],
  );
}

function chainOf(places: Places, { choices, origin }: Trail): Step[] {
  const joins = choices.slice(0, 3).map(({ context: { flow }, value }) => {
    const above = flow.graph.dominators.parent[value.block];
    const isLoop = flow.graph.loopOf[value.block]?.header === value.block;
    if (value.role !== Role.Phi) return { place: places.of(value.inst), note: 'may select the undefined value' };
    if (isLoop) return { place: places.ofBlock(flow, value.block), note: 'enters the loop without a value' };
    return { place: places.of(places.ir.terminator(flow.graph.blocks[above])), note: 'has a way on without a write' };
  });
  return [...joins, { place: places.of(origin.value.inst), note: 'leaves it undefined' }];
}
