import { cfgOf } from '../analysis/cfg';
import { INSTRUCTIONS, opName } from '../spirv/grammar';
import { hasUnknownCapability } from '../ir/capabilities';
import type { Module } from '../ir/module';
import { ANNOTATION_RULES, checkRepeatedDecorations } from './annotations';
import { ARITHMETIC_RULES } from './arithmetic';
import { checkAvailability } from './availability';
import { BRANCH_RULES } from './branches';
import { COMPOSITE_RULES } from './composites';
import { checkConformance } from './conformance';
import { CONSTANT_RULES } from './constants';
import { DEBUG_INFO_RULES } from './debug-info';
import { checkDominance } from './dominance';
import { checkEntryPoints } from './entry-points';
import { FUNCTION_RULES } from './functions';
import { GLSL_RULES } from './glsl';
import { checkIds } from './ids';
import { IMAGE_RULES } from './images';
import { checkLayout } from './layout';
import { checkLogicalPointers } from './logical-pointers';
import { MEMORY_RULES } from './memory';
import { checkPhis } from './phis';
import { checkReconvergence } from './reconvergence';
import { indexRules } from './rules';
import { checkStorageOnlyTypes } from './storage-only';
import { checkStructure } from './structure';
import { SYNCHRONIZATION_RULES } from './synchronization';
import { checkTypeDeclarations } from './type-declarations';
import { checkVariablePointers } from './variable-pointers';
import { Verification, type Diagnostic, type VerifierOptions } from './verification';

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
    if (rules) for (const rule of rules) rule(check, inst);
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
