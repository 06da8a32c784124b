import { memoized } from '../../base/maps';
import type { Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import type { Code } from '../../semantics/codes';
import type { Op } from '../../spirv/generated/enums';
import { isFixedConstant } from '../../spirv/opcodes';
import type { Matcher } from '../matcher';
import type { Simplification } from '../simplification';
import { entriesFor, type Entry } from '.';

/** What can be told of an instruction at a glance, as bits. Those above these stand for the opcodes of operands. */
enum Glance {
  ModelledType = 1,
  ConstantOperand = 2,
  FirstDefinition = 4,
}

/** Opcodes beyond these share a bit with another, which only lets more rules be tried. */
const DEFINITION_BITS = 28;

/** A longer instruction's operands are not read, since a rule may rewrite it once for each of them. */
const MAX_GLANCED_OPERANDS = 8;

/** The rules for one code. */
class Candidates {
  /** The opcodes that some rule wants an operand to have, each with its bit. */
  private readonly definitions = new Map<Op, number>();
  private readonly byGlance = new Map<number, readonly Simplification[]>();

  constructor(private readonly entries: readonly Entry[]) {
    for (const op of new Set(entries.flatMap(({ takesResultOf = [] }) => takesResultOf))) {
      this.definitions.set(op, Glance.FirstDefinition << (this.definitions.size % DEFINITION_BITS));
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
    const rules = this.entries
      .filter(
        (rule) =>
          (rule.takesAnyType || glance & Glance.ModelledType) &&
          (!rule.takesConstant || glance & Glance.ConstantOperand) &&
          (rule.takesResultOf?.some((op) => glance & this.definitions.get(op)!) ?? true),
      )
      .flatMap((entry) => entry.rules());
    this.byGlance.set(glance, rules);
    return rules;
  }
}

/** Null for a code that has no rule. */
const candidatesOf = memoized((code: Code) => {
  const entries = entriesFor(code);
  return entries.length > 0 ? new Candidates(entries) : null;
});

/** The rules that are worth trying on an instruction, in order of preference. A rule must still check all it needs. */
export function rulesFor(m: Matcher, inst: Inst): readonly Simplification[] | undefined {
  return candidatesOf(m.code(inst))?.for(m, inst);
}
