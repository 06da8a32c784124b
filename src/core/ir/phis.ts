import { Op } from '../spirv/generated/enums';
import { undefinedValue } from './constants';
import type { Editor } from './editor';
import { NO_ID, type Block, type Id, type Inst } from './handles';
import type { Module } from './module';

export interface PhiEntry {
  readonly value: Id;
  readonly from: Block;
}

export function phisOf(ir: Module, block: Block): Inst[] {
  const phis: Inst[] = [];
  for (let inst = ir.next(ir.def(block)); ; inst = ir.next(inst)) {
    const op = ir.op(inst);
    if (op === Op.Phi) phis.push(inst);
    else if (op !== Op.Line && op !== Op.NoLine && !ir.isDebugInfo(inst)) return phis;
  }
}

/** The place to insert before in order to start a block's code. */
export function afterPhis(ir: Module, block: Block): Inst {
  return ir.next(phisOf(ir, block).at(-1) ?? ir.def(block));
}

export function entriesOf(ir: Module, phi: Inst): PhiEntry[] {
  const entries: PhiEntry[] = [];
  for (let i = 0; i < ir.argCount(phi); i += 2) entries.push({ value: ir.arg(phi, i), from: ir.arg(phi, i + 1) });
  return entries;
}

export function phiOperands(entries: readonly PhiEntry[]): Id[] {
  const operands: Id[] = [];
  for (const { value, from } of entries) operands.push(value, from);
  return operands;
}

/** NO_ID if the phi has no entry for that block. */
export function incomingValue(ir: Module, phi: Inst, from: Block): Id {
  for (let i = 0; i < ir.argCount(phi); i += 2) if (ir.arg(phi, i + 1) === from) return ir.arg(phi, i);
  return NO_ID;
}

export function emitPhi(editor: Editor, block: Block, type: Id, entries: readonly PhiEntry[]): Id {
  return editor.emit(editor.after(editor.ir.def(block)), Op.Phi, type, phiOperands(entries));
}

/** For the edges into `block` that are gone. */
export function dropPhiEntries(editor: Editor, block: Block, isGone: (from: Block) => boolean): void {
  const { ir } = editor;
  for (const phi of phisOf(ir, block)) {
    const kept = entriesOf(ir, phi).filter(({ from }) => !isGone(from));
    if (kept.length * 2 < ir.argCount(phi)) editor.rewrite(phi, Op.Phi, phiOperands(kept));
  }
}

/** For new edges into `block`, along which nothing reads its phis. */
export function addUndefinedEntries(editor: Editor, block: Block, sources: readonly Block[]): void {
  const { ir } = editor;
  for (const phi of phisOf(ir, block)) {
    const value = undefinedValue(editor, ir.type(phi));
    editor.rewrite(phi, Op.Phi, [...ir.args(phi), ...sources.flatMap((from) => [value, from])]);
  }
}

/** For a terminator that has gone from one block to another. */
export function renamePredecessor(editor: Editor, old: Block, replacement: Block): void {
  const { ir } = editor;
  for (const use of ir.uses(old)) if (ir.op(ir.user(use)) === Op.Phi) editor.setUse(use, replacement);
}
