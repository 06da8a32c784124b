import { NO_ID, type Id, type Inst } from '../../ir/handles';
import { COMPONENTWISE, glsl } from '../../semantics/codes';
import { EVALUATED_GLSL, EVALUATED_OPS } from '../../semantics/constants/evaluator';
import type { Constant } from '../../semantics/constants/folder';
import { allDefined } from '../../semantics/operations/operation';
import { Domain, Shape } from '../../semantics/values/values';
import { Op } from '../../spirv/generated/enums';
import { isFixedConstant } from '../../spirv/opcodes';
import type { Matcher } from '../matcher';
import type { Obstacle, Simplification } from '../simplification';

const NO_SINGLE_RESULT: Obstacle = {
  name: 'no-single-result',
  because: 'its result is undefined for these operands, or depends on the device or on the float controls',
};

const EVALUATED = [...EVALUATED_OPS, ...EVALUATED_GLSL.map(glsl)];
const ARITHMETIC = EVALUATED.filter((code) => code !== Op.Select && (code < Op.VectorShuffle || code > Op.CopyObject));

/** The one operand that is no constant. NO_ID if all are, and undefined if several are not. */
function onlyVariable({ ir }: Matcher, inst: Inst): Id | undefined {
  let only = NO_ID;
  for (let i = ir.op(inst) === Op.ExtInst ? 2 : 0; i < ir.argCount(inst) && ir.isIdArg(inst, i); i++) {
    const operand = ir.arg(inst, i);
    if (operand === only || isFixedConstant(ir.opOf(operand))) continue;
    if (only) return undefined;
    only = operand;
  }
  return only;
}

/** What `inst` gives when its one variable operand is `choice`. */
function evaluateWith(m: Matcher, inst: Inst, variable: Id, choice: Id): Constant | undefined {
  return m.folder.evaluate(inst, (id) => m.constant(id === variable ? choice : id));
}

/** Whether a condition can choose between results of `inst`, as it chose between operands. */
function canChooseResult(m: Matcher, inst: Inst, condition: Id): boolean {
  if (m.typeOf(condition)?.shape === Shape.Vector) return COMPONENTWISE.has(m.code(inst));
  return m.typeOf(m.ir.id(inst))?.shape === Shape.Scalar || m.allowsScalarCondition();
}

export const FOLDING_RULES: readonly Simplification[] = [
  {
    name: 'fold-constants',
    reason: 'All operands of {0} are constants.',
    takesConstant: true,
    codes: EVALUATED,
    match(m, inst) {
      const constant = m.folder.evaluate(inst);
      if (constant) return constant;
      const isMove = m.ir.op(inst) >= Op.VectorShuffle && m.ir.op(inst) <= Op.CopyObject;
      return !isMove && m.constant(m.operand(inst, 0)) && onlyVariable(m, inst) === NO_ID
        ? NO_SINGLE_RESULT
        : undefined;
    },
  },
  {
    name: 'fold-through-select',
    reason: 'The only variable operand of {0} is one of two constants, so its result is one of two constants too.',
    takesResultOf: [Op.Select],
    codes: ARITHMETIC,
    match(m, inst) {
      const variable = onlyVariable(m, inst);
      const select = variable && m.def(variable, Op.Select);
      if (!select) return undefined;
      const [condition, ...choices] = m.ir.args(select);
      const isWorthwhile = m.typeOf(m.ir.id(inst))?.domain === Domain.Boolean || m.isOnlyUsedBy(variable, inst);
      if (!isWorthwhile || !canChooseResult(m, inst, condition)) return undefined;
      const [ifTrue, ifFalse] = choices.map((choice) => evaluateWith(m, inst, variable, choice));
      return ifTrue && ifFalse && m.build(Op.Select, inst, condition, ifTrue, ifFalse);
    },
  },
  {
    name: 'fold-through-phi',
    reason:
      'The only variable operand of {0} is a phi of constants that nothing else uses, so a phi of the results does.',
    takesResultOf: [Op.Phi],
    codes: ARITHMETIC,
    match(m, inst) {
      const variable = onlyVariable(m, inst);
      const phi = variable && m.soleDef(variable, Op.Phi, inst);
      if (!phi) return undefined;
      const args = allDefined(m.ir.args(phi).map((id, i) => (i % 2 ? id : evaluateWith(m, inst, variable, id))));
      return args && { op: Op.Phi, type: m.ir.type(inst), args, before: phi };
    },
  },
];
