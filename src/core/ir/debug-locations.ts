import { DebugOp, Op } from '../spirv/generated/enums';
import type { Editor } from './editor';
import { NO_ID, NO_INST, type Inst } from './handles';
import type { Module } from './module';
import { perModule } from './module-cache';
import { Section } from './sections';

/** The three independent kinds of marker. Each holds until the next of its kind, or the end of the block. */
export enum Marker {
  Scope,
  DebugLine,
  Line,
}

/** For each `Marker`, the one in force, or NO_INST. */
export type Location = readonly Inst[];

export const NOWHERE: Location = [NO_INST, NO_INST, NO_INST];

/** Which instruction of a debug-info set this is, if it is one. */
export function debugOpOf(ir: Module, inst: Inst): DebugOp | undefined {
  return ir.isDebugInfo(inst) ? ir.literal(inst, 1) : undefined;
}

export function markerKindOf(ir: Module, inst: Inst): Marker | undefined {
  const op = ir.op(inst);
  if (op === Op.Line || op === Op.NoLine) return Marker.Line;
  const debugOp = debugOpOf(ir, inst);
  if (debugOp === DebugOp.Scope || debugOp === DebugOp.NoScope) return Marker.Scope;
  return debugOp === DebugOp.Line || debugOp === DebugOp.NoLine ? Marker.DebugLine : undefined;
}

function isReset(ir: Module, marker: Inst): boolean {
  const debugOp = debugOpOf(ir, marker);
  return ir.op(marker) === Op.NoLine || debugOp === DebugOp.NoScope || debugOp === DebugOp.NoLine;
}

/** A bit for each kind of marker that the module has. No pass brings in a new kind. */
const markerKindsOf = perModule((ir) => {
  let kinds = 0;
  const namesFiles = ir.section(Section.Sources).some((inst) => ir.op(inst) === Op.String);
  for (const inst of namesFiles ? ir.instructions() : []) {
    const kind = markerKindOf(ir, inst);
    if (kind !== undefined && ir.blockOf(inst)) kinds |= 1 << kind;
  }
  return kinds;
});

export function hasMarkers(ir: Module): boolean {
  return markerKindsOf(ir) !== 0;
}

/** The markers in force just before an instruction of a block. */
export function locationAt(ir: Module, inst: Inst): Location {
  let wanted = markerKindsOf(ir);
  if (!wanted) return NOWHERE;
  const location = [...NOWHERE];
  const block = ir.blockOf(inst);
  for (let at = ir.previous(inst); wanted && block && ir.blockOf(at) === block; at = ir.previous(at)) {
    const kind = markerKindOf(ir, at);
    if (kind === undefined || !(wanted & (1 << kind))) continue;
    wanted &= ~(1 << kind);
    if (!isReset(ir, at)) location[kind] = at;
  }
  return location;
}

/** Inserts the markers that put `wanted` in force where `current` is. */
export function restateLocation(editor: Editor, before: Inst, wanted: Location, current: Location): void {
  if (wanted === current) return;
  const { ir } = editor;
  wanted.forEach((marker, kind: Marker) => {
    if (isSameMarker(ir, marker, current[kind])) return;
    if (kind === Marker.Line) {
      editor.emitEffect(before, marker ? Op.Line : Op.NoLine, ir.args(marker), marker || undefined);
    } else {
      const model = marker || current[kind];
      const reset = [ir.arg(model, 0), kind === Marker.Scope ? DebugOp.NoScope : DebugOp.NoLine];
      editor.emit(before, Op.ExtInst, ir.type(model), marker ? ir.args(marker) : reset, model);
    }
  });
}

function isSameMarker(ir: Module, a: Inst, b: Inst): boolean {
  return a === b || (ir.argCount(a) === ir.argCount(b) && ir.args(a).every((word, i) => word === ir.arg(b, i)));
}

/** Moves an instruction to another block, and its line and scope with it. */
export function moveWithLocation(editor: Editor, inst: Inst, before: Inst): void {
  const own = locationAt(editor.ir, inst);
  const there = locationAt(editor.ir, before);
  restateLocation(editor, before, own, there);
  editor.move(inst, before);
  restateLocation(editor, before, there, own);
}

/** The markers among `instructions` that describe nothing, because another of their kind follows at once. */
export function idleMarkers(ir: Module, instructions: readonly Inst[]): Inst[] {
  const idle: Inst[] = [];
  const pending = [...NOWHERE];
  for (const inst of instructions) {
    const kind = markerKindOf(ir, inst);
    if (kind === undefined) {
      pending.fill(NO_INST);
    } else {
      if (pending[kind] && (ir.id(pending[kind]) === NO_ID || !ir.isUsed(ir.id(pending[kind]))))
        idle.push(pending[kind]);
      pending[kind] = inst;
    }
  }
  return idle;
}
