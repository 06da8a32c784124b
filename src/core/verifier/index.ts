import { cfgOf } from '../analysis/cfg';
import { hasUnknownCapability } from '../ir/capabilities';
import type { Module } from '../ir/module';
import { INSTRUCTIONS, opName } from '../spirv/grammar';
import { checkConformance } from './conformance';
import { applyRule, indexRules } from './utils/rules';
import { Verification, type Diagnostic, type VerifierOptions } from './utils/verification';
import { ANNOTATION_RULES, checkRepeatedDecorations } from './well-formed/annotations';
import { ARITHMETIC_RULES } from './well-formed/arithmetic';
import { checkAvailability } from './well-formed/availability';
import { BRANCH_RULES } from './well-formed/branches';
import { COMPOSITE_RULES } from './well-formed/composites';
import { CONSTANT_RULES } from './well-formed/constants';
import { DEBUG_INFO_RULES } from './well-formed/debug-info';
import { checkDominance } from './well-formed/dominance';
import { checkEntryPoints } from './well-formed/entry-points';
import { FUNCTION_RULES } from './well-formed/functions';
import { GLSL_RULES } from './well-formed/glsl';
import { checkIds } from './well-formed/ids';
import { IMAGE_RULES } from './well-formed/images';
import { checkLayout } from './well-formed/layout';
import { checkLogicalPointers } from './well-formed/logical-pointers';
import { MEMORY_RULES } from './well-formed/memory';
import { checkPhis } from './well-formed/phis';
import { checkReconvergence } from './well-formed/reconvergence';
import { checkStorageOnlyTypes } from './well-formed/storage-only';
import { checkStructure } from './well-formed/structure';
import { SYNCHRONIZATION_RULES } from './well-formed/synchronization';
import { checkTypeDeclarations } from './well-formed/type-declarations';
import { checkVariablePointers } from './well-formed/variable-pointers';

export type { Diagnostic, VerifierOptions };

const RULES = indexRules([
  ...ANNOTATION_RULES,
  ...ARITHMETIC_RULES,
  ...BRANCH_RULES,
  ...COMPOSITE_RULES,
  ...CONSTANT_RULES,
  ...DEBUG_INFO_RULES,
  ...FUNCTION_RULES,
  ...GLSL_RULES,
  ...IMAGE_RULES,
  ...MEMORY_RULES,
  ...SYNCHRONIZATION_RULES,
]);

/**
 * Finds the rules that a module breaks. It checks less than spirv-val does, and accepts all that spirv-val accepts, even where
 * the specification is stricter. Each stage relies on those before it, so the first stage that finds a fault is the last.
 */
export function verify(ir: Module, options: VerifierOptions = {}): Diagnostic[] {
  const check = new Verification(ir, options);
  // An instruction newer than the grammar may define any id, or end a block.
  const stages = check.hasUnknownInstructions
    ? [checkLayout, checkIds]
    : [checkLayout, checkIds, checkTypeDeclarations, checkMeaning];
  if (!options.skipConformance && !whatIsNotChecked(ir)) stages.push(checkConformance);
  for (const stage of stages) if (check.diagnostics.length === 0) stage(check);
  return check.diagnostics;
}

/** What `verify` leaves out because the module is newer than the grammar, and why. */
export function whatIsNotChecked(ir: Module): string | undefined {
  const unknown = ir.unknownInstructions.find((inst) => ir.isAttached(inst));
  if (unknown) {
    const what = INSTRUCTIONS.get(ir.op(unknown)) ? `an operand of ${opName(ir.op(unknown))}` : opName(ir.op(unknown));
    return `${what} is unknown, so they looked only at the order of instructions and at ids`;
  }
  return hasUnknownCapability(ir)
    ? 'a capability is unknown and may allow anything, so they looked only at ids, types and control flow'
    : undefined;
}

function checkMeaning(check: Verification): void {
  const { ir } = check;
  for (const inst of check.instructions) {
    const rules = RULES.get(ir.op(inst));
    if (rules) for (const rule of rules) applyRule(check, rule, inst);
  }
  for (const func of ir.definedFunctions()) {
    const cfg = cfgOf(ir, func);
    checkPhis(check, cfg);
    checkDominance(check, cfg);
    if (check.isShader) checkStructure(check, cfg);
  }
  checkAvailability(check);
  checkRepeatedDecorations(check);
  if (check.restrictsPointers) {
    checkLogicalPointers(check);
    checkVariablePointers(check);
  }

  checkStorageOnlyTypes(check);
  checkEntryPoints(check);
  checkReconvergence(check);
}
