import type { Id, Inst } from '../../ir/handles';
import { glsl, type Code } from '../../semantics/codes';
import { allOnes, Domain } from '../../semantics/values/values';
import { Glsl, Op } from '../../spirv/generated/enums';
import type { Matcher } from '../matcher';
import type { Simplification } from '../simplification';

/** The laws of a binary operation on integers or booleans. -1 stands for all ones, or for true. */
interface Laws {
  readonly isCommutative?: boolean;
  /** As the second operand, it leaves the first as it is. */
  readonly identity?: number;
  /** As the first operand, it is the result. */
  readonly absorbing?: number;
  /** What a value gives with itself. */
  readonly withItself?: number | 'itself';
  /** What a value gives with its complement. */
  readonly withComplement?: number;
}

const LAWS: ReadonlyMap<Code, Laws> = new Map<Code, Laws>([
  [Op.IAdd, { isCommutative: true, identity: 0, withComplement: -1 }],
  [Op.ISub, { identity: 0, withItself: 0 }],
  [Op.IMul, { isCommutative: true, identity: 1, absorbing: 0 }],
  [Op.UDiv, { identity: 1, absorbing: 0, withItself: 1 }],
  [Op.SDiv, { identity: 1, absorbing: 0, withItself: 1 }],
  [Op.UMod, { absorbing: 0, withItself: 0 }],
  [Op.SRem, { absorbing: 0, withItself: 0 }],
  [Op.SMod, { absorbing: 0, withItself: 0 }],
  [Op.ShiftLeftLogical, { identity: 0, absorbing: 0 }],
  [Op.ShiftRightLogical, { identity: 0, absorbing: 0 }],
  [Op.ShiftRightArithmetic, { identity: 0, absorbing: 0 }],
  [Op.BitwiseAnd, { isCommutative: true, identity: -1, absorbing: 0, withItself: 'itself', withComplement: 0 }],
  [Op.BitwiseOr, { isCommutative: true, identity: 0, absorbing: -1, withItself: 'itself', withComplement: -1 }],
  [Op.BitwiseXor, { isCommutative: true, identity: 0, withItself: 0, withComplement: -1 }],
  [Op.LogicalAnd, { isCommutative: true, identity: -1, absorbing: 0, withItself: 'itself', withComplement: 0 }],
  [Op.LogicalOr, { isCommutative: true, identity: 0, absorbing: -1, withItself: 'itself', withComplement: -1 }],
  [Op.LogicalEqual, { isCommutative: true, identity: -1, withItself: -1, withComplement: 0 }],
  [Op.LogicalNotEqual, { isCommutative: true, identity: 0, withItself: 0, withComplement: -1 }],
  [glsl(Glsl.UMin), { isCommutative: true, identity: -1, absorbing: 0, withItself: 'itself' }],
  [glsl(Glsl.UMax), { isCommutative: true, identity: 0, absorbing: -1, withItself: 'itself' }],
  [glsl(Glsl.SMin), { withItself: 'itself' }],
  [glsl(Glsl.SMax), { withItself: 'itself' }],
]);

/** The pairs of operations of which each absorbs the other. */
const DUALS: ReadonlyMap<Code, Code> = new Map([
  [Op.BitwiseAnd, Op.BitwiseOr],
  [Op.BitwiseOr, Op.BitwiseAnd],
  [Op.LogicalAnd, Op.LogicalOr],
  [Op.LogicalOr, Op.LogicalAnd],
]);

function codesWith(law: keyof Laws): Code[] {
  return [...LAWS].filter(([, laws]) => law in laws).map(([code]) => code);
}

function lawsOf(m: Matcher, inst: Inst): Laws {
  return LAWS.get(m.code(inst))!;
}

/** A number of the table as a scalar of the type of `id`. */
function element(m: Matcher, id: Id, number: number): bigint | boolean {
  if (m.typeOf(id)?.domain === Domain.Boolean) return number !== 0;
  return number < 0 ? allOnes(m.widthOf(id)) : BigInt(number);
}

function isElement(m: Matcher, id: Id, number: number): boolean {
  const scalar = m.scalar(id);
  return scalar !== undefined && scalar === element(m, id, number);
}

function inEachOrder(m: Matcher, inst: Inst, match: (a: Id, b: Id) => Id | undefined): Id | undefined {
  return lawsOf(m, inst).isCommutative ? m.eitherWay(inst, match) : match(m.operand(inst, 0), m.operand(inst, 1));
}

function complementCode(m: Matcher, inst: Inst): Code {
  return m.isInteger(m.ir.id(inst)) ? Op.Not : Op.LogicalNot;
}

export const ALGEBRA_RULES: readonly Simplification[] = [
  {
    name: 'identity-operand',
    reason: 'The constant operand of {0} leaves the other as it is.',
    takesConstant: true,
    codes: codesWith('identity'),
    match: (m, inst) => inEachOrder(m, inst, (a, b) => (isElement(m, b, lawsOf(m, inst).identity!) ? a : undefined)),
  },
  {
    name: 'absorbing-operand',
    reason: 'The constant operand of {0} decides its result.',
    takesConstant: true,
    codes: codesWith('absorbing'),
    match: (m, inst) => inEachOrder(m, inst, (a) => (isElement(m, a, lawsOf(m, inst).absorbing!) ? a : undefined)),
  },
  {
    name: 'same-operands',
    reason: 'Both operands of {0} are the same value.',
    codes: codesWith('withItself'),
    match(m, inst) {
      const a = m.operand(inst, 0);
      if (a !== m.operand(inst, 1)) return undefined;
      const result = lawsOf(m, inst).withItself!;
      return result === 'itself' ? a : m.filled(m.ir.type(inst), element(m, a, result));
    },
  },
  {
    name: 'complementary-operands',
    reason: 'One operand of {0} is the complement of the other.',
    codes: codesWith('withComplement'),
    match(m, inst) {
      const a = m.eitherWay(inst, (x, y) => (m.under(y, complementCode(m, inst)) === x ? x : undefined));
      return a && m.filled(m.ir.type(inst), element(m, a, lawsOf(m, inst).withComplement!));
    },
  },
  {
    name: 'involution',
    reason: '{0} undoes the same operation on its operand.',
    codes: [Op.SNegate, Op.Not, Op.LogicalNot, Op.BitReverse, Op.Transpose],
    match: (m, inst) => m.under(m.operand(inst, 0), m.code(inst)),
  },
  {
    name: 'absorption',
    reason: 'One operand of {0} already contains the other.',
    codes: [...DUALS.keys()],
    match: (m, inst) =>
      m.eitherWay(inst, (a, b) => {
        const same = m.def(b, m.code(inst));
        if (same && m.otherOperand(same, a)) return b;
        const dual = m.def(b, DUALS.get(m.code(inst))!);
        return dual && m.otherOperand(dual, a) ? a : undefined;
      }),
  },
  {
    name: 'de-morgan',
    reason: 'Both operands of {0} are complements, so one complement of the dual operation does.',
    codes: [...DUALS.keys()],
    match(m, inst) {
      const not = complementCode(m, inst);
      const a = m.soleDef(m.operand(inst, 0), not, inst);
      const b = a && m.soleDef(m.operand(inst, 1), not, inst);
      if (!b) return undefined;
      return m.build(not, inst, m.build(DUALS.get(m.code(inst))!, inst, m.operand(a, 0), m.operand(b, 0)));
    },
  },
];
