// Reads obligations from the places where a module states them.
import { hasUnknownCapability } from '../ir/capabilities';
import { decorationsOf, memberDecorationsOf } from '../ir/decorations';
import { NO_INST, type Id, type Inst } from '../ir/handles';
import type { Module } from '../ir/module';
import { perModule } from '../ir/module-cache';
import { Section } from '../ir/sections';
import { containsType } from '../ir/types';
import { Decoration, Kind, Op } from '../spirv/generated/enums';
import { OPERAND_KINDS } from '../spirv/grammar';
import { isDecoration, isMemberDecoration } from '../spirv/opcodes';
import { Obligation } from './obligation';
import { DECORATIONS, EXECUTION_MODES, IMAGE_OPERANDS, MEMORY_OPERANDS } from './vocabulary';

// Passes only copy and drop the decorations that these are asked about, so an early answer stays safe.
const summaryOf = perModule((ir) => {
  // A built-in or a storage class that is newer than the grammar comes with such a capability.
  let anywhere = hasUnknownCapability(ir) ? Obligation.Opaque : Obligation.None;
  for (const inst of ir.section(Section.Decorations)) {
    const op = ir.op(inst);
    if (isDecoration(op) || isMemberDecoration(op))
      anywhere |= DECORATIONS.of(ir.literal(inst, isDecoration(op) ? 1 : 2));
  }
  return { anywhere, byType: new Map<Id, Obligation>() };
});

/** By any decoration of the module. Most modules state few, which spares them the search. */
export function statedAnywhere(ir: Module): Obligation {
  return summaryOf(ir).anywhere;
}

/** By the decorations of an id. */
export function statedOn(ir: Module, id: Id): Obligation {
  if (!ir.isAnnotated(id)) return Obligation.None;
  let found = Obligation.None;
  for (const inst of decorationsOf(ir, id)) found |= statedBy(ir.literal(inst, 1), ir.literal(inst, 2));
  return found;
}

function statedBy(decoration: Decoration, parameter: number): Obligation {
  return decoration === Decoration.BuiltIn ? statedByWord(Kind.BuiltIn, parameter) : DECORATIONS.of(decoration);
}

/** For the kinds whose known words ask nothing of a pass. */
export function statedByWord(kind: Kind, word: number): Obligation {
  return OPERAND_KINDS[kind].enumerants.get(word) ? Obligation.Declares : Obligation.Opaque;
}

export function isOpaque(ir: Module, id: Id): boolean {
  return ir.isAnnotated(id) && (statedAnywhere(ir) & Obligation.Opaque && statedOn(ir, id) & Obligation.Opaque) !== 0;
}

/** By a type, its members, and all that it holds by value. */
export function statedInType(ir: Module, type: Id): Obligation {
  const { byType } = summaryOf(ir);
  let found = byType.get(type);
  if (found !== undefined) return found;
  found = Obligation.None;
  containsType(ir, type, (part) => {
    found! |= statedOn(ir, part);
    for (const { decoration, parameters } of memberDecorationsOf(ir, part))
      found! |= statedBy(decoration, parameters[0]);
    return false;
  });
  byType.set(type, found);
  return found;
}

/** By the memory operands of a load, a store or a copy. A copy may have a mask for each side. */
export function statedByMemoryOperands(ir: Module, access: Inst): Obligation {
  const op = ir.op(access);
  let found = Obligation.None;
  for (let at = op === Op.Load ? 1 : op === Op.CopyMemorySized ? 3 : 2; at < ir.argCount(access); at++) {
    if (ir.isIdArg(access, at)) continue;
    const ofMask = MEMORY_OPERANDS.ofMask(ir.literal(access, at));
    // An alignment is the one parameter that is a literal, and it comes first.
    if (ofMask & Obligation.AddressClaim) at++;
    found |= ofMask;
  }
  return found;
}

export function statedByImageOperands(ir: Module, access: Inst): Obligation {
  for (let at = 2; at < ir.argCount(access); at++) {
    if (!ir.isIdArg(access, at)) return IMAGE_OPERANDS.ofMask(ir.literal(access, at));
  }
  return Obligation.None;
}

export function executionModesOf(ir: Module): Inst[] {
  return ir
    .section(Section.ExecutionModes)
    .filter((inst) => ir.op(inst) === Op.ExecutionMode || ir.op(inst) === Op.ExecutionModeId);
}

export function statedByMode(ir: Module, mode: Inst): Obligation {
  return EXECUTION_MODES.of(ir.literal(mode, 1));
}

/** An execution mode that may change what any instruction means, or NO_INST. */
export function opaqueModeOf(ir: Module): Inst {
  return executionModesOf(ir).find((mode) => statedByMode(ir, mode) & Obligation.Opaque) ?? NO_INST;
}
