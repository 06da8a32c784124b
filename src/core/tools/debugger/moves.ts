import type { Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import type { SourcePlace } from '../../analysis/source/source-files';
import type { SourceMap } from '../../analysis/source/source-map';
import { Op } from '../../spirv/generated/enums';
import { isExecutable } from '../../exec/traces/executable';
import type { TraceReader } from '../../exec/traces/reader';

export const MOVES = ['into', 'over', 'out', 'back', 'back-over'] as const;
export type Move = (typeof MOVES)[number];

function isSameLine(a: SourcePlace | undefined, b: SourcePlace | undefined): boolean {
  return a?.line === b?.line && a?.file === b?.file;
}

/** Variables all stand at the top of their function, with the lines of their declarations. */
function mayBeginLine(op: Op): boolean {
  return op !== Op.Variable && op !== Op.FunctionParameter;
}

/** Whether a breakpoint on a line could be hit. */
export function canStopOn(ir: Module, source: SourceMap, line: SourcePlace): boolean {
  return source.instructionsAt(line).some((inst) => mayBeginLine(ir.op(inst)) && isExecutable(ir, inst));
}

/** Marks the positions at which a source line begins to run. To come back from a call is not to begin again. */
export function lineStartsOf(reader: TraceReader, source: SourceMap): Uint8Array {
  const { ir, trace } = reader;
  const starts = new Uint8Array(reader.length);
  const lines: (SourcePlace | undefined)[] = [];
  /** By depth, how many lines have begun. */
  const begun = new Uint32Array(trace.depths.reduce((most, depth) => Math.max(most, depth), 0) + 1);
  const begunAtHeader = new Map<Inst, number>();
  for (let position = 0; position < reader.length; position++) {
    const [inst, depth] = [reader.instAt(position), trace.depths[position]];
    const op = ir.op(inst);
    if (op === Op.FunctionCall) lines[depth + 1] = undefined;
    // A loop that fits on one line begins it again with each round.
    if (op === Op.Label && ir.op(ir.mergeInst(ir.id(inst))) === Op.LoopMerge) {
      const isNextRound = reader.instAt(position - 1) > inst;
      if (isNextRound && begun[depth] - begunAtHeader.get(inst)! <= 1) lines[depth] = undefined;
      begunAtHeader.set(inst, begun[depth]);
    }
    const line = mayBeginLine(op) ? source.placeOf(inst) : undefined;
    if (!line) continue;
    starts[position] = Number(!isSameLine(line, lines[depth]));
    begun[depth] += starts[position];
    lines[depth] = line;
  }
  return starts;
}

/** The nearest position in a direction that passes a test, or else that end of the trace. */
export function seek(reader: TraceReader, from: number, direction: 1 | -1, test: (at: number) => boolean): number {
  for (let at = from + direction; at >= 0 && at < reader.length; at += direction) if (test(at)) return at;
  return direction > 0 ? reader.length - 1 : 0;
}

/** With `lineStarts` it goes by source lines, and otherwise by instructions. */
export function moved(reader: TraceReader, from: number, move: Move, lineStarts?: Uint8Array): number {
  const { depths } = reader.trace;
  if (move === 'out') return seek(reader, from, 1, (at) => depths[at] < depths[from]);
  const entersCalls = move === 'into' || move === 'back';
  let depth = depths[from];
  return seek(reader, from, move === 'into' || move === 'over' ? 1 : -1, (at) => {
    depth = Math.min(depth, depths[at]);
    return (entersCalls || depths[at] === depth) && lineStarts?.[at] !== 0;
  });
}
