import type { Editor } from '../../ir/editor';
import type { Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { MemoryAccess, Op } from '../../spirv/generated/enums';

function maskIndexOf(ir: Module, access: Inst): number {
  return ir.op(access) === Op.Load ? 1 : 2;
}

function maskOf(ir: Module, access: Inst): number {
  const index = maskIndexOf(ir, access);
  return index < ir.argCount(access) ? ir.literal(access, index) : 0;
}

/** The memory operands of a load or a store that still hold at another address. An alignment does not. */
export function portableHintsOf(ir: Module, access: Inst): number[] {
  return maskOf(ir, access) & MemoryAccess.Nontemporal ? [MemoryAccess.Nontemporal] : [];
}

/** For a load or a store whose memory has moved. */
export function forgetAlignment(editor: Editor, access: Inst): void {
  const { ir } = editor;
  if (!(maskOf(ir, access) & MemoryAccess.Aligned)) return;
  const operands = ir.args(access).slice(0, maskIndexOf(ir, access));
  editor.rewrite(access, ir.op(access), [...operands, ...portableHintsOf(ir, access)]);
}
