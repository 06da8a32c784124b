import type { Editor } from '../../ir/editor';
import type { Inst } from '../../ir/handles';
import type { Rule } from '../../ir/journal';
import { scalarTypeOf } from '../../ir/types';
import { ConstantPool } from '../../semantics/constants/constant-pool';
import { declareConstant } from '../../semantics/constants/declare';
import { dropClaims } from '../../semantics/inheritance';
import { isOpaque } from '../../semantics/stated';
import { scalarsOf } from '../../semantics/values/values';
import { Op } from '../../spirv/generated/enums';
import { isSpecConstant } from '../../spirv/opcodes';
import type { Pass } from '../utils/pass';

const SPECIALIZABLE: Rule = {
  name: 'operand-not-fixed',
  reason: '{0} stays: {1} can be specialized to a number that is no power of two.',
};
const SIGNED: Rule = {
  name: 'signed-division',
  reason: '{0} stays: it rounds a negative number toward zero, and a shift would round it down.',
};
const NOT_UNDERSTOOD: Rule = {
  name: 'opaque-operation',
  reason: '{0} stays: it bears a decoration whose meaning is not known.',
};

interface Reduction {
  readonly rule: Rule;
  readonly op: Op;
  /** The new operand, from the power of two. */
  readonly operand: (power: bigint) => bigint;
}

const exponentOf = (power: bigint): bigint => BigInt(power.toString(2).length - 1);

const REDUCTIONS: Readonly<Partial<Record<Op, Reduction>>> = {
  [Op.IMul]: {
    rule: {
      name: 'multiply-to-shift',
      reason: '{0} multiplies by {1}, a power of two, so a left shift does the same.',
    },
    op: Op.ShiftLeftLogical,
    operand: exponentOf,
  },
  [Op.UDiv]: {
    rule: { name: 'divide-to-shift', reason: '{0} divides by {1}, a power of two, so a right shift does the same.' },
    op: Op.ShiftRightLogical,
    operand: exponentOf,
  },
  [Op.UMod]: {
    rule: {
      name: 'remainder-to-mask',
      reason: '{0} divides by {1}, a power of two, so the remainder is the low bits.',
    },
    op: Op.BitwiseAnd,
    operand: (power) => power - 1n,
  },
};

export const strengthReduction: Pass = {
  name: 'strength-reduction',
  description:
    'Turns integer products, and unsigned quotients and remainders, with a power of two into shifts and masks.',
  run({ ir, editor }) {
    const pool = new ConstantPool(ir);
    for (const inst of ir.instructions()) {
      const op = ir.op(inst);
      if (!REDUCTIONS[op] && op !== Op.SDiv) continue;
      if (ir.opOf(scalarTypeOf(ir, ir.type(inst))) !== Op.TypeInt) continue;
      if (!reduce(editor, pool, inst, 1) && op === Op.IMul) reduce(editor, pool, inst, 0);
    }
  },
};

/** Returns whether the operand at `index` is a power of two, in each component. */
function reduce(editor: Editor, pool: ConstantPool, inst: Inst, index: number): boolean {
  const { ir } = editor;
  const operand = ir.def(ir.arg(inst, index));
  if (isSpecConstant(ir.op(operand))) editor.remark(SPECIALIZABLE, inst, operand);
  const constant = pool.constantOf(ir.id(operand));
  const powers = constant ? (scalarsOf(constant.value) as bigint[]) : [];
  if (!constant || powers.some((power) => power === 0n || (power & (power - 1n)) !== 0n)) return false;
  const reduction = REDUCTIONS[ir.op(inst)];
  if (!reduction || isOpaque(ir, ir.id(inst))) {
    editor.remark(reduction ? NOT_UNDERSTOOD : SIGNED, inst);
    return true;
  }
  editor.step(reduction.rule, inst, operand);
  const parts = powers.map(reduction.operand);
  const value = typeof constant.value === 'bigint' ? parts[0] : parts;
  const reduced = declareConstant(editor, pool, { type: constant.type, value });
  if (!reduced) return true;
  // A shift into the sign bit wraps where the product with the least integer did not.
  dropClaims(editor, inst);
  editor.rewrite(inst, reduction.op, [ir.arg(inst, 1 - index), reduced]);
  return true;
}
