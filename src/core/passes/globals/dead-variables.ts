import { isCounterBufferNote } from '../../analysis/liveness';
import { isPinned } from '../../analysis/pinned-globals';
import { Section } from '../../ir/sections';
import { isVariable } from '../../spirv/opcodes';
import type { Rule } from '../../ir/journal';
import type { Pass } from '../utils/pass';

const UNUSED_VARIABLE: Rule = { name: 'unused-variable', reason: 'No code or entry point refers to {0}.' };
const PINNED_VARIABLE: Rule = {
  name: 'pinned-variable',
  reason: 'Nothing refers to {0}, but it is visible outside the module or an option preserves it.',
};

export const eliminateDeadVariables: Pass = {
  name: 'eliminate-dead-variables',
  description: 'Removes global variables that nothing refers to.',
  run({ ir, editor, options }) {
    // Backwards, so that a variable goes before the one that initializes it.
    for (const inst of ir.section(Section.Globals).reverse()) {
      const id = ir.id(inst);
      if (!isVariable(ir.op(inst)) || ir.hasUsers(id, (user) => !isCounterBufferNote(ir, user))) continue;
      if (isPinned(ir, inst, options)) {
        editor.remark(PINNED_VARIABLE, inst);
        continue;
      }
      editor.step(UNUSED_VARIABLE, inst);
      for (const note of ir.users(id)) editor.remove(note);
      editor.remove(inst);
    }
  },
};
