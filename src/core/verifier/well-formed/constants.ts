import type { Inst } from '../../ir/handles';
import { bitWidthOf, containsType } from '../../ir/types';
import { Op } from '../../spirv/generated/enums';
import { isSpecConstant } from '../../spirv/opcodes';
import { counted, describeType } from '../utils/describe';
import { BOOL, either, expectResult, FLOAT, INT, signature, type Expectation } from '../utils/expectations';
import { isConstant, type RuleTable } from '../utils/rules';
import type { Fault, Verification } from '../utils/verification';
import { checkConstituents } from './composites';

const NUMBER = either(INT, FLOAT);

const NEVER_NULL: ReadonlySet<Op> = new Set([
  Op.TypeVoid,
  Op.TypeImage,
  Op.TypeSampler,
  Op.TypeSampledImage,
  Op.TypeRuntimeArray,
  Op.TypeFunction,
]);
const NULLABLE: Expectation = {
  text: 'a type that has a null value',
  holds: (ir, type) => !containsType(ir, type, (part) => NEVER_NULL.has(ir.opOf(part))),
};

function checkNumber(check: Verification, inst: Inst): Fault {
  const { ir } = check;
  if (!expectResult(check, inst, NUMBER)) return;
  const type = ir.type(inst);
  const width = bitWidthOf(ir, type);
  const words = Math.ceil(width / 32);
  if (ir.argCount(inst) !== words)
    return `a constant of type ${describeType(ir, type)} takes ${counted(words, 'word')}, not ${ir.argCount(inst)}`;
  if (width >= 32) return;
  const word = ir.literal(inst, 0);
  const isSigned = ir.opOf(type) === Op.TypeInt && ir.literal(ir.def(type), 1) !== 0;
  const shifted = word << (32 - width);
  if (word === (isSigned ? shifted >> (32 - width) : shifted >>> (32 - width)) >>> 0) return;
  return `the unused high bits of a constant of type ${describeType(ir, type)} must ${isSigned ? 'repeat its sign' : 'be 0'}`;
}

function checkComposite(check: Verification, inst: Inst): Fault {
  const { ir } = check;
  for (let i = 0; i < ir.argCount(inst); i++) {
    const op = ir.opOf(ir.arg(inst, i));
    if (!isConstant(op) && op !== Op.Undef && op !== Op.PoisonKHR)
      return `the constituent %${ir.arg(inst, i)} is not a constant`;
    if (ir.op(inst) === Op.ConstantComposite && isSpecConstant(op))
      return `the constituent %${ir.arg(inst, i)} is a specialization constant, so this must be an OpSpecConstantComposite`;
  }
  // spirv-val lets a constant runtime array pass.
  return ir.opOf(ir.type(inst)) !== Op.TypeRuntimeArray && checkConstituents(check, inst);
}

export const CONSTANT_RULES: RuleTable = [
  [[Op.ConstantTrue, Op.ConstantFalse, Op.SpecConstantTrue, Op.SpecConstantFalse], signature(BOOL, [])],
  [[Op.Constant, Op.SpecConstant], checkNumber],
  [[Op.ConstantComposite, Op.SpecConstantComposite], checkComposite],
  [[Op.ConstantNull], signature(NULLABLE, [])],
];
