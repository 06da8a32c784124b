import { memoized } from '../../base/maps';
import type { Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import type { Code } from '../../semantics/codes';
import type { Op } from '../../spirv/generated/enums';
import { isFixedConstant } from '../../spirv/opcodes';
import type { Matcher } from '../matcher';
import type { Simplification } from '../simplification';
import { RULES, STRUCTURAL_RULES } from '.';
import { INSERT_RULES } from './inserts';

/** What can be told of an instruction at a glance, as bits. Those above these stand for the opcodes of operands. */
enum Glance {
  ModelledType = 1,
  ConstantOperand = 2,
  FirstDefinition = 4,
}

/** A longer instruction's operands are not read, since a rule may rewrite it once for each of them. */
const MAX_GLANCED_OPERANDS = 8;

/** Arithmetic on a type that the evaluator does not model, such as a cooperative matrix, is left alone. */
const FOR_ANY_TYPE = new Set([...STRUCTURAL_RULES, ...INSERT_RULES]);

/** The rules for one code. */
class Candidates {
  /** The opcodes that some rule wants an operand to have, each with its bit. */
  private readonly definitions = new Map<Op, number>();
  private readonly byGlance = new Map<number, readonly Simplification[]>();

  constructor(private readonly rules: readonly Simplification[]) {
    for (const op of new Set(rules.flatMap(({ takesResultOf = [] }) => takesResultOf))) {
      this.definitions.set(op, Glance.FirstDefinition << this.definitions.size);
    }
  }

  for(m: Matcher, inst: Inst): readonly Simplification[] {
    const glance = this.glanceAtOperands(m.ir, inst) | (m.folder.types.of(m.ir.type(inst)) ? Glance.ModelledType : 0);
    return this.byGlance.get(glance) ?? this.select(glance);
  }

  private glanceAtOperands(ir: Module, inst: Inst): number {
    const count = ir.argCount(inst);
    if (count === 0 || count > MAX_GLANCED_OPERANDS) return ~Glance.ModelledType;
    let glance = 0;
    for (let i = 0; i < count; i++) {
      if (!ir.isIdArg(inst, i)) continue;
      const op = ir.opOf(ir.arg(inst, i));
      glance |= (this.definitions.get(op) ?? 0) | (isFixedConstant(op) ? Glance.ConstantOperand : 0);
    }
    return glance;
  }

  private select(glance: number): readonly Simplification[] {
    const rules = this.rules.filter(
      (rule) =>
        (FOR_ANY_TYPE.has(rule) || glance & Glance.ModelledType) &&
        (!rule.takesConstant || glance & Glance.ConstantOperand) &&
        (rule.takesResultOf?.some((op) => glance & this.definitions.get(op)!) ?? true),
    );
    this.byGlance.set(glance, rules);
    return rules;
  }
}

/** Null for a code that has no rule. */
const candidatesOf = memoized((code: Code) => {
  const rules = RULES.filter(({ codes }) => codes.includes(code));
  return rules.length > 0 ? new Candidates(rules) : null;
});

/** The rules that are worth trying on an instruction, in order of preference. A rule must still check all it needs. */
export function rulesFor(m: Matcher, inst: Inst): readonly Simplification[] | undefined {
  return candidatesOf(m.code(inst))?.for(m, inst);
}
