import type { Cfg } from '../../analysis/cfg';
import { isKnownOnEntry } from '../../analysis/precedence';
import type { Editor } from '../../ir/editor';
import { NO_ID, type Id, type Inst } from '../../ir/handles';
import type { Rule } from '../../ir/journal';
import type { Module } from '../../ir/module';
import { forwardValue } from '../../semantics/inheritance';
import { Op } from '../../spirv/generated/enums';

const TRIVIAL_PHI: Rule = { name: 'trivial-phi', reason: '{0} has no defined value to choose but {1}.' };

/**
 * The one value that a phi can have, or NO_ID. With `cfg`, an undefined entry counts as that value too, where the value
 * is known on entry to the phi's block.
 */
function soleValueOf(ir: Module, phi: Inst, cfg?: Cfg): Id {
  let sole = NO_ID;
  let undefinedEntry = NO_ID;
  for (let i = 0, count = ir.argCount(phi); i < count; i += 2) {
    const value = ir.arg(phi, i);
    if (value === sole || value === ir.id(phi)) continue;
    if (ir.opOf(value) === Op.Undef && !ir.blockOf(ir.def(value))) undefinedEntry = value;
    else if (sole) return NO_ID;
    else sole = value;
  }
  if (!sole || !undefinedEntry) return sole || undefinedEntry;
  return isKnownOnEntry(ir, cfg, sole, ir.blockOf(phi)) ? sole : NO_ID;
}

/** Removes those of `phis` that choose nothing, and then the phis that this leaves with nothing to choose. */
export function removeTrivialPhis(editor: Editor, phis: readonly Inst[], cfg?: Cfg): void {
  const { ir } = editor;
  const pending = new Set(phis);
  for (const phi of pending) {
    pending.delete(phi);
    const value = ir.isAttached(phi) ? soleValueOf(ir, phi, cfg) : NO_ID;
    if (!value) continue;
    for (const user of ir.users(ir.id(phi))) if (ir.op(user) === Op.Phi) pending.add(user);
    editor.step(TRIVIAL_PHI, phi, ir.def(value));
    forwardValue(editor, phi, value);
  }
}
