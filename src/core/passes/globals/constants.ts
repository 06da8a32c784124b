import { isPinned, type PreserveOptions } from '../../analysis/pinned-globals';
import { isDecorated } from '../../ir/decorations';
import type { Inst } from '../../ir/handles';
import type { Rule } from '../../ir/journal';
import type { Module } from '../../ir/module';
import { Section } from '../../ir/sections';
import { Op } from '../../spirv/generated/enums';
import { INSTRUCTIONS } from '../../spirv/grammar';
import { isContinuation, isFixedConstant, isSpecConstant } from '../../spirv/opcodes';
import type { Pass } from '../utils/pass';
import { ValueTable } from '../utils/value-table';

const UNUSED_CONSTANT: Rule = { name: 'unused-constant', reason: 'Nothing uses {0}.' };
const DUPLICATE_CONSTANT: Rule = { name: 'duplicate-constant', reason: '{0} has the same type and value as {1}.' };
const DISTINGUISHES_TYPE: Rule = {
  name: 'constant-distinguishes-type',
  reason: '{0} equals {1}, but with that operand {2} could repeat another type, which SPIR-V forbids.',
};

export const eliminateDeadConst: Pass = {
  name: 'eliminate-dead-const',
  description: 'Removes constants and specialization constants that nothing uses.',
  run({ ir, editor, options }) {
    // Backwards, so that a composite goes before its parts.
    for (const inst of removableConstantsOf(ir, options).reverse()) {
      if (ir.isUsed(ir.id(inst)) || ir.hasDebugUses(ir.id(inst))) continue;
      editor.step(UNUSED_CONSTANT, inst);
      editor.remove(inst);
    }
  },
};

export const unifyConst: Pass = {
  name: 'unify-const',
  description: 'Replaces each constant by the first one with the same type and value.',
  run({ ir, editor, options }) {
    const constants = removableConstantsOf(ir, options);
    const seen = new ValueTable(ir, constants.length);
    for (const inst of constants) {
      if (isSpecializable(ir.op(inst)) || isDecorated(ir, ir.id(inst))) continue;
      const first = seen.findOrEnter(inst, () => true);
      if (!first) continue;
      const type = ir.users(ir.id(inst)).find((user) => isUniqueType(ir.op(user)));
      if (type) {
        editor.remark(DISTINGUISHES_TYPE, inst, first, type);
      } else {
        editor.step(DUPLICATE_CONSTANT, inst, first);
        editor.replace(inst, ir.id(first));
      }
    }
  },
};

function removableConstantsOf(ir: Module, options: PreserveOptions): Inst[] {
  return ir.section(Section.Globals).filter((inst) => {
    const op = ir.op(inst);
    const isConstant = isFixedConstant(op) || isSpecConstant(op) || op === Op.ConstantSizeOfEXT;
    return isConstant && !isContinuation(ir.op(ir.next(inst))) && !isPinned(ir, inst, options);
  });
}

/** Its words hold only a default. */
function isSpecializable(op: Op): boolean {
  return op === Op.SpecConstantTrue || op === Op.SpecConstantFalse || op === Op.SpecConstant;
}

/** Of the types that take constants, only arrays may be declared twice. */
function isUniqueType(op: Op): boolean {
  return op !== Op.TypeArray && INSTRUCTIONS.get(op)?.name.startsWith('OpType') === true;
}
