// What a moved instruction loses, and what a replacement takes over.
import { copyDecorations, decorate, hasDecoration, removeDecorations } from '../ir/decorations';
import type { Editor } from '../ir/editor';
import type { Id, Inst } from '../ir/handles';
import { Decoration } from '../spirv/generated/enums';
import { isVariable } from '../spirv/opcodes';
import { Obligation } from './obligation';
import { DECORATIONS } from './vocabulary';

export const CLAIMS = Obligation.OperandClaim | Obligation.ValueClaim;

/** These speak of a value wherever it is held, and not of the operation that made it or of the place. */
export const OF_VALUE = Obligation.Relaxed | Obligation.NonUniform;

/** For an instruction that leaves the place where its promises were made. */
export function dropClaims(editor: Editor, inst: Inst): void {
  removeDecorations(editor, editor.ir.id(inst), (decoration) => (DECORATIONS.of(decoration) & CLAIMS) !== 0);
}

/** Copies the decorations that state any of `wanted`. */
export function inherit(editor: Editor, from: Id, to: Id, wanted: Obligation): void {
  copyDecorations(editor, from, to, (decoration) => (DECORATIONS.of(decoration) & wanted) !== 0);
}

export function inheritAllBut(editor: Editor, from: Id, to: Id, lost: Obligation): void {
  copyDecorations(editor, from, to, (decoration) => (DECORATIONS.of(decoration) & lost) === 0);
}

/** Replaces a load, a call or the like by the value that it is known to give. */
export function forwardValue(editor: Editor, inst: Inst, value: Id): void {
  passOnNonUniform(editor, editor.ir.id(inst), value);
  editor.replace(inst, value);
}

/** A driver that is not told of a divergent descriptor reads the wrong one, so a stand-in must say so too. */
export function passOnNonUniform(editor: Editor, from: Id, to: Id): void {
  const { ir } = editor;
  if (!hasDecoration(ir, from, Decoration.NonUniform)) return;
  if (ir.functionOf(ir.def(to)) && !isVariable(ir.opOf(to))) decorate(editor, to, Decoration.NonUniform);
}
