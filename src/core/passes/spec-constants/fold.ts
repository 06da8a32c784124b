import { isDecorated } from '../../ir/decorations';
import type { Editor } from '../../ir/editor';
import type { Inst } from '../../ir/handles';
import type { Rule } from '../../ir/journal';
import { Section } from '../../ir/sections';
import { declareConstant } from '../../semantics/constants/declare';
import { asInteger, ConstantFolder } from '../../semantics/constants/folder';
import { selectsVariant } from '../../semantics/obligations';
import { Op } from '../../spirv/generated/enums';
import { isFixedConstant } from '../../spirv/opcodes';
import type { Pass } from '../utils/pass';
import { wouldEmptyArray } from './array-lengths';

const FIXED_COMPOSITE: Rule = {
  name: 'fixed-composite',
  reason: 'No constituent of {0} can be specialized.',
};
const FIXED_OPERATION: Rule = {
  name: 'fixed-operation',
  reason: 'No operand of {0} can be specialized, so its result is known.',
};
const NO_CONSTANT: Rule = {
  name: 'no-constant-result',
  reason: 'No operand of {0} can be specialized, but its result is undefined or is no constant that could stand here.',
};

const FIXED_OPCODES: ReadonlyMap<Op, Op> = new Map([
  [Op.SpecConstantComposite, Op.ConstantComposite],
  [Op.SpecConstantCompositeReplicateEXT, Op.ConstantCompositeReplicateEXT],
]);

export const foldSpecConstOpComposite: Pass = {
  name: 'fold-spec-const-op-composite',
  description: 'Evaluates the specialization-constant operations and composites whose operands are all fixed.',
  run({ ir, editor }) {
    const folder = new ConstantFolder(ir);
    const earlier = new Set<Inst>();
    const hasFixedOperands = (inst: Inst): boolean =>
      ir.idArgs(inst).every((id) => isFixedConstant(ir.opOf(id)) || ir.opOf(id) === Op.Undef);
    for (const inst of ir.section(Section.Globals)) {
      const fixed = FIXED_OPCODES.get(ir.op(inst));
      if (fixed && hasFixedOperands(inst)) {
        editor.step(FIXED_COMPOSITE, inst);
        editor.rewrite(inst, fixed, ir.args(inst));
      } else if (ir.op(inst) === Op.SpecConstantOp && hasFixedOperands(inst) && !selectsVariant(ir, ir.id(inst))) {
        foldOperation(editor, folder, inst, earlier);
      }
      earlier.add(inst);
    }
  },
};

/** `earlier` holds the globals that come before `inst`. */
function foldOperation(editor: Editor, folder: ConstantFolder, inst: Inst, earlier: Set<Inst>): void {
  const { ir } = editor;
  const id = ir.id(inst);
  const result = folder.evaluateSpecOperation(inst);
  editor.step(FIXED_OPERATION, inst);
  const constant =
    result && !wouldEmptyArray(ir, id, asInteger(result) ?? 1n) && declareConstant(editor, folder, result);
  if (!constant) return editor.remark(NO_CONSTANT, inst);
  // The types and constants that use an operation follow it, and so must follow what replaces it.
  const hoist = (def: Inst): void => {
    if (earlier.has(def)) return;
    for (const part of ir.idArgs(def)) hoist(ir.def(part));
    editor.move(def, inst);
    earlier.add(def);
  };
  hoist(ir.def(constant));
  // A decoration such as BuiltIn WorkgroupSize belongs to this id, and not to every constant of its value.
  if (isDecorated(ir, id)) editor.rewrite(inst, ir.opOf(constant), ir.args(ir.def(constant)));
  else editor.replace(inst, constant);
}
