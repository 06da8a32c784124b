import { integerValue } from '../ir/constants';
import type { Editor } from '../ir/editor';
import { NO_ID, type Id, type Inst, type Use } from '../ir/handles';
import type { Rule } from '../ir/journal';
import type { Module } from '../ir/module';
import { Section } from '../ir/sections';
import { bitWidthOf, isLogicalPointerType } from '../ir/types';
import { Op } from '../spirv/generated/enums';
import { ACCESS_CHAINS, firstIndexOf } from '../spirv/opcodes';

const RESPELL: Rule = {
  name: 'negative-index',
  reason:
    'An index of {0} has become the negative constant {1}, which a valid module can only write as an unsigned one.',
};

/** Any pass that finds a constant can bring one to light, as in `if (i > 0) a[i - 1]` once `i` is known to be 0. */
export function respellNegativeIndices(editor: Editor): void {
  const { ir } = editor;
  for (const constant of ir.section(Section.Globals)) {
    if (ir.op(constant) !== Op.Constant || (integerValue(ir, ir.id(constant)) ?? 0) >= 0) continue;
    for (const use of ir.uses(ir.id(constant))) {
      if (!isLogicalIndex(ir, use)) continue;
      editor.step(RESPELL, ir.user(use), constant);
      editor.setUse(use, unsignedTwinOf(editor, constant));
    }
  }
}

function isLogicalIndex(ir: Module, use: Use): boolean {
  const chain = ir.user(use);
  const op = ir.op(chain);
  return ACCESS_CHAINS.includes(op) && ir.argIndex(use) >= firstIndexOf(op) && isLogicalPointerType(ir, ir.type(chain));
}

function unsignedTwinOf(editor: Editor, constant: Inst): Id {
  const { ir } = editor;
  const width = bitWidthOf(ir, ir.type(constant));
  const words = width < 32 ? [ir.literal(constant, 0) % 2 ** width] : ir.args(constant);
  return editor.declare(Op.Constant, editor.declare(Op.TypeInt, NO_ID, [width, 0]), words);
}
