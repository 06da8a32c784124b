import { Op } from '../../spirv/generated/enums';
import { applyRule, indexRules } from '../utils/rules';
import type { Verification } from '../utils/verification';
import { checkBlockLayouts } from './block-layout';
import { checkBuiltIns } from './built-ins';
import { CAPABILITY_RULES, checkOperandAvailability } from './capabilities';
import { CONTROL_RULES } from './controls';
import { DATA_RULES } from './data';
import { DECORATION_RULES } from './decorations';
import { checkExecutionModes } from './execution-modes';
import { checkHeldTypes, checkImplicitLayouts } from './held-types';
import { IMAGE_ACCESS_RULES } from './image-accesses';
import { IMAGE_OPERAND_RULES } from './image-operands';
import { checkInterfaces } from './interfaces';
import { checkVariableCounts, LIMIT_RULES } from './limits';
import { MEMORY_MODEL_RULES } from './memory-model';
import { MEMORY_OPERAND_RULES } from './memory-operands';
import { Reach } from './reach';
import { checkStages } from './stages';

const RULES = indexRules([
  ...CAPABILITY_RULES,
  ...CONTROL_RULES,
  ...DATA_RULES,
  ...DECORATION_RULES,
  ...IMAGE_ACCESS_RULES,
  ...IMAGE_OPERAND_RULES,
  ...LIMIT_RULES,
  ...MEMORY_MODEL_RULES,
  ...MEMORY_OPERAND_RULES,
]);

/** What a module that is well typed and well structured must also keep to, before a driver has to take it. */
export function checkConformance(check: Verification): void {
  const { ir } = check;
  checkOperandAvailability(check);
  for (const [op, group] of check.byOpcode)
    for (const rule of RULES.get(op) ?? []) for (const inst of group) applyRule(check, rule, inst);
  const reach = new Reach(ir);
  checkExecutionModes(check, reach);
  checkStages(check, reach);
  const variables = check.withOpcode(Op.Variable);
  checkVariableCounts(check, variables);
  if (check.isShader) checkHeldTypes(check, variables);
  if (!check.isVulkan) return;
  if (!check.options.skipBlockLayout) checkBlockLayouts(check);
  if (!check.options.skipLateVulkanRules) checkImplicitLayouts(check, variables);
  checkInterfaces(check, reach);
  checkBuiltIns(check, reach);
}
