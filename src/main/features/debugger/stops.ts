import type { SourcePlace } from '../../../core/analysis/source/source-files';
import { Cause } from '../../../core/exec';
import { nextExecutable } from '../../../core/exec/traces/executable';
import { nameWith } from '../../../core/exec/traces/reader';
import type { ScalarRef } from '../../../core/exec/traces/trace';
import type { Inst } from '../../../core/ir/handles';
import { Op } from '../../../core/spirv/generated/enums';
import { moved, seek } from '../../../core/tools/debugger/moves';
import { KEPT_LINKS, originOf, scalarOf } from '../../../core/tools/debugger/origin';
import type { ValueRow } from '../../../core/tools/debugger/outcome';
import type { Breakpoints } from '../../../core/tools/debugger/setup';
import { memoryBetween, rowOf } from '../../../core/tools/debugger/variables';
import { NotFoundError } from '../../store/history/history';
import { decompiledStopsOf } from './decompiled';
import { briefTokens, listedInstructions } from './listing';
import type { Destination, Execution, Landmark, OriginView, StopView } from './models';
import type { OpenTrace } from './traces';

const MAX_VALUE_ROWS = 32;

export function requirePosition({ reader: { length, trace } }: OpenTrace, position: number): number {
  if (position < length) return position;
  const { invocation, executed } = trace;
  throw new NotFoundError(
    position < executed
      ? `the trace holds only the first ${length} of the ${executed} instructions that invocation ${invocation} ran`
      : `invocation ${invocation} ran only ${executed} instructions`,
  );
}

export function stopAt(open: OpenTrace, destination: Destination): StopView {
  const { reader, stage } = open;
  const position = requirePosition(open, positionOf(open, destination));
  const stack = reader.stackAt(position).map((frame) => ({
    ...executionAt(open, frame),
    name: stage.name(stage.ir.functionOf(reader.instAt(frame))),
  }));
  return {
    ...executionAt(open, position),
    landmark: landmarkAt(open, position),
    row: listedInstructions(stage).indexOf(reader.instAt(position)),
    isAtBreakpoint: destination.to === 'breakpoint' && hitTest(open, destination.breakpoints)(position),
    stack,
    values: valuesAt(open, position),
  };
}

function positionOf(open: OpenTrace, destination: Destination): number {
  const { reader, lineStarts } = open;
  switch (destination.to) {
    case 'position':
      return destination.position;
    case 'end':
      return Math.max(0, reader.length - 1);
    case 'landmark':
      return positionOfLandmark(open, destination);
    case 'step': {
      const { from, move, byLine, isDecompiled } = destination;
      const stops = isDecompiled ? decompiledStopsOf(open) : byLine && lineStarts.includes(1) ? lineStarts : undefined;
      return moved(reader, requirePosition(open, from), move, stops);
    }
    case 'breakpoint':
      return Math.max(0, seek(reader, destination.from, destination.direction, hitTest(open, destination.breakpoints)));
  }
}

/** A breakpoint on what does not run, such as a merge instruction, counts for the next that does. */
function hitTest(
  { stage, reader, source, lineStarts }: OpenTrace,
  { uids, lines }: Breakpoints,
): (position: number) => boolean {
  const insts = new Set(uids.map((uid) => nextExecutable(stage.ir, stage.inst(uid))));
  const onLines = new Set(lines.flatMap((line) => source.instructionsAt(line)));
  return (position) => {
    const inst = reader.instAt(position);
    return insts.has(inst) || (lineStarts[position] === 1 && onLines.has(inst));
  };
}

/** Where a line began to run, up to and including `last`. */
function startsOfLine({ reader, source, lineStarts }: OpenTrace, line: SourcePlace, last?: number): Uint32Array {
  const starts = source
    .instructionsAt(line)
    .flatMap((inst) => [...reader.executionsOf(inst, last).filter((position) => lineStarts[position] === 1)]);
  return Uint32Array.from(starts).sort();
}

function landmarkAt(open: OpenTrace, position: number): Landmark {
  const inst = open.reader.instAt(position);
  const line = placeOf(open, inst);
  return {
    uid: inst,
    occurrence: open.reader.executionsOf(inst, position).length,
    line: line && { ...line, occurrence: Math.max(1, startsOfLine(open, line, position).length) },
  };
}

function positionOfLandmark(open: OpenTrace, { uid, occurrence, line }: Landmark): number {
  const executions = open.reader.executionsOf(open.stage.inst(uid));
  const starts = line ? startsOfLine(open, line) : new Uint32Array();
  return (
    executions.at(occurrence - 1) ?? starts.at((line?.occurrence ?? 1) - 1) ?? executions.at(-1) ?? starts.at(-1) ?? 0
  );
}

export function placeOf({ source }: OpenTrace, inst: Inst): SourcePlace | undefined {
  const place = source.placeOf(inst) ?? source.placeNear(inst);
  return place && { file: place.file, line: place.line };
}

function executionAt(open: OpenTrace, position: number): Execution {
  const inst = open.reader.instAt(position);
  return { position, uid: inst, tokens: briefTokens(open, inst), source: placeOf(open, inst) };
}

function operandRowsAt({ reader, stage }: OpenTrace, position: number): ValueRow[] {
  const operands = new Map(reader.operandsAt(position).map(({ value }) => [value.id, value]));
  return [...operands]
    .slice(0, MAX_VALUE_ROWS)
    .map(([id, value]) => ({ ...rowOf(reader, stage.name(id), value), note: 'operand' }));
}

function valuesAt(open: OpenTrace, position: number): ValueRow[] {
  const { reader, stage } = open;
  const result = reader.opAt(position) === Op.Variable ? undefined : reader.resultAt(position);
  const count = reader.accessCountAt(position);
  const written =
    count > 0 && reader.isWrite(position, count - 1) ? memoryBetween(reader, position, position, () => true) : [];
  return [
    ...(result ? [{ ...rowOf(reader, stage.name(result.id), result), note: 'result' }] : []),
    ...operandRowsAt(open, position),
    ...written
      .filter(({ scalars }) => scalars.some(({ from }) => from && reader.isWrite(position, from.index)))
      .slice(0, MAX_VALUE_ROWS)
      .map(({ place, scalars }) => ({ name: nameWith(place.root, place.path), note: 'written', scalars })),
  ];
}

export function originViewOf(open: OpenTrace, start: ScalarRef): OriginView {
  const { reader, stage } = open;
  requirePosition(open, start.position);
  if (start.invocation !== reader.trace.invocation || !scalarOf(reader, start))
    throw new NotFoundError(`the trace has no such value at position ${start.position}`);
  const { links, ending, omitted, cause } = originOf(reader, start);
  const { position, flaw } = links.at(-1)!;
  const isStandIn =
    flaw === 'NaN' &&
    open.outcome.findings.some(
      ({ kind, inst }) => kind === 'undefined-result' && stage.order.at(inst) === reader.instAt(position),
    );
  return {
    links: links.map((link) => ({ ...link, ...executionAt(open, link.position) })),
    omitted,
    gap: KEPT_LINKS,
    cause: isStandIn ? Cause.Operands : cause,
    ending: ending.kind === 'constant' ? { kind: 'constant', name: stage.name(ending.id) } : ending,
    operands: ending.kind === 'computed' ? operandRowsAt(open, position) : [],
  };
}
