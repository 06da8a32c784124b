import { OPCODES } from '../../../rules/notation/opcodes';
import type { Code } from '../../../semantics/codes';
import type { ValueType } from '../../../semantics/values/values';
import { Op } from '../../../spirv/generated/enums';
import { evaluate } from '../model/evaluate';
import { BOOL, FAULTS, Graph, IS_UNDEFINED, type Expression } from '../model/graph';
import { MEANINGS } from '../model/meanings';

const COMMUTING = new Set([...OPCODES.values()].flatMap(({ code, commutes }) => (commutes ? code : [])));

export const commutes = ({ kind, code }: Expression): boolean => kind === 'operation' && COMMUTING.has(code);
export const isConstant = ({ kind }: Expression): boolean => kind === 'constant';
export const isFalse = (condition: Expression): boolean => isConstant(condition) && condition.bits === 0n;

export function isOperation({ kind, code }: Expression, op: Op): boolean {
  return kind === 'operation' && code === (op as number);
}

function areOpposite(a: Expression, b: Expression): boolean {
  return (
    (isOperation(a, Op.LogicalNot) && a.operands[0] === b) || (isOperation(b, Op.LogicalNot) && b.operands[0] === a)
  );
}

/** Folds constants and tidies conditions, so that what two modules do alike is mostly one expression. */
export class FoldingGraph extends Graph {
  override apply(code: Code, type: ValueType, ...operands: Expression[]): Expression {
    if (COMMUTING.has(code) && operands[0].id > operands[1].id) operands.reverse();
    return this.folded(code, type, operands) ?? super.apply(code, type, ...operands);
  }

  /** Where two ways through the code meet: the condition of either, and one that then tells the first from the second. */
  join(a: Expression, b: Expression): { readonly either: Expression; readonly isFirst: Expression } {
    if (areOpposite(a, b)) return { either: this.constant(BOOL, true), isFirst: a };
    if (isOperation(a, Op.LogicalAnd) && isOperation(b, Op.LogicalAnd)) {
      for (const [i, either] of a.operands.entries()) {
        const [isFirst, at] = [a.operands[1 - i], b.operands.indexOf(either)];
        if (at >= 0 && areOpposite(isFirst, b.operands[1 - at])) return { either, isFirst };
      }
    }
    return { either: this.any([a, b]), isFirst: a };
  }

  private folded(code: Code, type: ValueType, operands: readonly Expression[]): Expression | undefined {
    const [a, b, c] = operands;
    if (code === IS_UNDEFINED) return a.isPartial ? undefined : this.constant(BOOL, false);
    if (code === FAULTS) return MEANINGS.get(a.code)?.faults ? undefined : this.constant(BOOL, false);
    switch (code as Op) {
      case Op.Select:
        if (isConstant(a) || b === c) return isFalse(a) ? c : b;
        return isOperation(a, Op.LogicalNot) ? this.select(a.operands[0], c, b) : undefined;
      case Op.Bitcast:
        return isConstant(a) ? this.constant(type, a.bits) : undefined;
      case Op.LogicalAnd:
      case Op.LogicalOr: {
        const [known, other] = isConstant(a) ? [a, b] : [b, a];
        if (!isConstant(known)) return undefined;
        return isFalse(known) === (code === (Op.LogicalAnd as number)) ? known : other;
      }
      case Op.LogicalNot:
        if (isOperation(a, Op.LogicalNot)) return a.operands[0];
        break;
      default:
    }
    if (!operands.every(isConstant) || !MEANINGS.get(code)?.value) return undefined;
    const bits = evaluate(
      { code, type, operands },
      operands.map((operand) => operand.bits),
    );
    return bits === undefined ? undefined : this.constant(type, bits);
  }
}
