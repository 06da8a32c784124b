import type { Func, Inst } from '../../ir/handles';
import { Op, StorageClass } from '../../spirv/generated/enums';
import type { Rule, RuleTable } from '../utils/rules';
import type { Verification } from '../utils/verification';

const MAX_GLOBAL_VARIABLES = 65_535;
const MAX_LOCAL_VARIABLES = 524_287;

/** The operands from `first` on are limited in number. */
function atMost(limit: number, what: string, first: number): Rule {
  return ({ ir }, inst) => ir.argCount(inst) - first > limit && `there are more than ${limit} ${what}`;
}

export function checkVariableCounts(check: Verification, variables: readonly Inst[]): void {
  const { ir } = check;
  const counts = new Map<Func, number>();
  for (const inst of variables) {
    const count = (counts.get(ir.functionOf(inst)) ?? 0) + 1;
    counts.set(ir.functionOf(inst), count);
    const isLocal = ir.literal(inst, 0) === (StorageClass.Function as number);
    if (count === (isLocal ? MAX_LOCAL_VARIABLES : MAX_GLOBAL_VARIABLES) + 1)
      check.report(inst, `there are more than ${count - 1} ${isLocal ? 'local' : 'global'} variables`);
  }
}

/** The specification's universal limits. */
export const LIMIT_RULES: RuleTable = [
  [[Op.TypeStruct], atMost(16_383, 'members', 0)],
  [[Op.TypeFunction], atMost(255, 'parameters', 1)],
  [[Op.AccessChain, Op.InBoundsAccessChain, Op.CompositeExtract], atMost(255, 'indices', 1)],
  [[Op.PtrAccessChain, Op.InBoundsPtrAccessChain, Op.CompositeInsert], atMost(255, 'indices', 2)],
  [[Op.Switch], ({ ir }, inst) => ir.idArgs(inst).length - 2 > 16_383 && 'there are more than 16383 cases'],
];
