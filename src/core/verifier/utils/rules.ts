import { append } from '../../base/maps';
import type { Inst } from '../../ir/handles';
import { Op } from '../../spirv/generated/enums';
import { INSTRUCTIONS } from '../../spirv/grammar';
import type { Fault, Verification } from './verification';

/**
 * A check of one instruction, which returns its fault or reports for itself. It may rely on a sound layout, defined ids
 * and well-formed types.
 */
export type Rule = ((check: Verification, inst: Inst) => Fault) | ((check: Verification, inst: Inst) => void);

export function applyRule(check: Verification, rule: Rule, inst: Inst): void {
  const fault = rule(check, inst);
  if (typeof fault === 'string') check.report(inst, fault);
}

export type RuleTable<Code extends number = Op> = readonly (readonly [codes: readonly Code[], rule: Rule])[];

export function indexRules<Code extends number>(table: RuleTable<Code>): ReadonlyMap<Code, readonly Rule[]> {
  const index = new Map<Code, Rule[]>();
  for (const [codes, rule] of table) for (const code of codes) append(index, code, rule);
  return index;
}

/** Whether an opcode never was an extension's. Rules that hold for all but a few opcodes judge only these. */
export function isCoreOp(op: Op): boolean {
  return op <= Op.PtrDiff;
}

export function isTypeDeclaration(op: Op): boolean {
  if (isCoreOp(op))
    return (op >= Op.TypeVoid && op <= Op.TypePipe) || op === Op.TypePipeStorage || op === Op.TypeNamedBarrier;
  return INSTRUCTIONS.get(op)?.name.startsWith('OpType') ?? false;
}

/** A fixed or a specialization constant. */
export function isConstant(op: Op): boolean {
  if (isCoreOp(op)) return (op >= Op.ConstantTrue && op <= Op.SpecConstantOp) || op === Op.ConstantPipeStorage;
  return INSTRUCTIONS.get(op)?.name.includes('Constant') ?? false;
}
