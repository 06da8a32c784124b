import { findDecoration } from '../../ir/decorations';
import { Section } from '../../ir/sections';
import { selectsVariant } from '../../semantics/obligations';
import { Decoration, Op } from '../../spirv/generated/enums';
import type { Rule } from '../../ir/journal';
import type { Pass, PassContext } from '../utils/pass';

const FROZEN: Rule = {
  name: 'freeze-default-value',
  reason: '{0} keeps its default value, and can no longer be specialized.',
};

const SELECTS_VARIANT: Rule = {
  name: 'selects-variant',
  reason: '{0} decides which parts of the module exist, which only a specialization constant may do.',
};

const FIXED_OPCODES: ReadonlyMap<Op, Op> = new Map([
  [Op.SpecConstantTrue, Op.ConstantTrue],
  [Op.SpecConstantFalse, Op.ConstantFalse],
  [Op.SpecConstant, Op.Constant],
]);

function run({ ir, editor }: PassContext): void {
  for (const inst of ir.section(Section.Globals)) {
    const fixed = FIXED_OPCODES.get(ir.op(inst));
    if (!fixed) continue;
    if (selectsVariant(ir, ir.id(inst))) {
      editor.remark(SELECTS_VARIANT, inst);
      continue;
    }
    editor.step(FROZEN, inst);
    editor.rewrite(inst, fixed, ir.args(inst));
    const specId = findDecoration(ir, ir.id(inst), Decoration.SpecId);
    if (specId) editor.remove(specId);
  }
}

export const freezeSpecConst: Pass = {
  name: 'freeze-spec-const',
  description: 'Turns specialization constants into constants with their default values.',
  changesBehaviour: true,
  run,
};
