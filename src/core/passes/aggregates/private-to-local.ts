import { CallGraph } from '../../analysis/call-graph';
import { cfgOf } from '../../analysis/cfg';
import { constructsOf } from '../../analysis/constructs';
import { Precedence } from '../../analysis/precedence';
import { confinedAccessesOf, readsOf, writesOf, type ConfinedAccesses } from '../../analysis/variable-accesses';
import { memoized } from '../../base/maps';
import { hasCapability } from '../../ir/capabilities';
import type { Editor } from '../../ir/editor';
import { linkageOf } from '../../ir/entry-points';
import { NO_ID, NO_INST, type Func, type Inst } from '../../ir/handles';
import type { Rule } from '../../ir/journal';
import { dropFromInterfaces } from '../../ir/mentions';
import type { Module } from '../../ir/module';
import { Section } from '../../ir/sections';
import { pointeeOf, pointerType } from '../../ir/types';
import { storageOf } from '../../semantics/pointers';
import { Capability, Op, StorageClass } from '../../spirv/generated/enums';
import type { Pass } from '../utils/pass';
import { describeAsLocal, placeForDeclarations } from './debug-info';

const RUNS_ONCE: Rule = {
  name: 'private-in-one-call',
  reason: 'Only {1} uses {0}, and it runs at most once in an invocation.',
};
const NOTHING_CARRIED: Rule = {
  name: 'private-without-history',
  reason: 'Only {1} uses {0}, and no call of it can read what an earlier one wrote.',
};
const UNLIST: Rule = {
  name: 'unlist-local-variables',
  reason: 'An entry point may not list variables that have become local, such as {0} ({#1} in all).',
};
const ESCAPES: Rule = {
  name: 'private-escapes',
  reason: '{0} stays global, because {1} needs its address or its storage class.',
};
const SHARED: Rule = {
  name: 'private-shared',
  reason: '{0} stays global, because {1} and {2} use it in different functions.',
};
const CARRIED: Rule = {
  name: 'private-carries-over',
  reason: '{0} stays global: through {1} its function may run again, and read what it wrote before.',
};

export const privateToLocal: Pass = {
  name: 'private-to-local',
  description: 'Moves a Private variable into the one function that uses it, if no value can carry over between calls.',
  run({ ir, editor }) {
    const candidates = ir.section(Section.Globals).filter((inst) => isOwnPrivateVariable(ir, inst));
    if (candidates.length === 0) return;
    const repeaters = repeatersOf(ir);
    const precedence = new Precedence(ir);
    const declarationPlaceOf = memoized((func: Func) => placeForDeclarations(ir, func));
    for (const def of candidates) {
      const accesses = confinedAccessesOf(ir, ir.id(def));
      const func = soleUserOf(editor, accesses);
      if (!func) continue;
      const repeater = repeaters.get(func);
      if (repeater && mayCarryOver(precedence, accesses)) {
        editor.remark(CARRIED, def, repeater);
        continue;
      }
      editor.step(repeater ? NOTHING_CARRIED : RUNS_ONCE, def, ir.def(func));
      moveInto(editor, func, accesses);
      if (ir.hasDebugUses(ir.id(def))) describeAsLocal(editor, ir.id(def), declarationPlaceOf(func));
    }
    const moved = candidates.filter((def) => ir.functionOf(def)).map((def) => ir.id(def));
    editor.step(UNLIST, ir.def(moved.at(0) ?? NO_ID), moved.length);
    dropFromInterfaces(editor, moved);
  },
};

function isOwnPrivateVariable(ir: Module, inst: Inst): boolean {
  const id = ir.id(inst);
  return ir.op(inst) === Op.Variable && storageOf(ir, id) === StorageClass.Private && linkageOf(ir, id) === undefined;
}

/** The one function that touches a variable, if its accesses could be pointed elsewhere. */
function soleUserOf(editor: Editor, { variable, obstacle }: ConfinedAccesses): Func | undefined {
  const { ir } = editor;
  const users = ir.users(variable).filter((user) => ir.op(user) !== Op.EntryPoint);
  if (users.length === 0) return undefined;
  const func = ir.functionOf(users[0]);
  const stranger = users.find((user) => ir.functionOf(user) !== func);
  if (obstacle) editor.remark(ESCAPES, ir.def(variable), obstacle);
  else if (stranger) editor.remark(SHARED, ir.def(variable), stranger, users[0]);
  return obstacle || stranger ? undefined : func;
}

/** For each function that may run more than once in an invocation, an instruction that shows it. */
function repeatersOf(ir: Module): Map<Func, Inst> {
  const repeaters = new Map<Func, Inst>();
  /** The entry points under which each of the other functions runs. */
  const entriesOf = new Map<Func, Set<Func>>();
  const repeaterOf = (func: Func): Inst => {
    if (linkageOf(ir, func) !== undefined) return ir.def(func);
    const entries = new Set<Func>();
    for (const user of ir.users(func)) {
      const op = ir.op(user);
      if (op === Op.EntryPoint) entries.add(func);
      if (op === Op.EntryPoint || op === Op.ExecutionMode || op === Op.ExecutionModeId) continue;
      const through = entriesOf.get(ir.functionOf(user));
      if (op !== Op.FunctionCall || !through || mayBeInLoop(ir, user)) return user;
      for (const entry of through) {
        if (entries.has(entry)) return user;
        entries.add(entry);
      }
    }
    entriesOf.set(func, entries);
    return NO_INST;
  };
  for (const func of new CallGraph(ir).bottomUp(ir.functions()).reverse()) {
    const repeater = repeaterOf(func);
    if (repeater) repeaters.set(func, repeater);
  }
  return repeaters;
}

function mayBeInLoop(ir: Module, inst: Inst): boolean {
  // Only shaders have to declare their loops.
  if (!hasCapability(ir, Capability.Shader)) return true;
  const cfg = cfgOf(ir, ir.functionOf(inst));
  return constructsOf(ir, cfg).innermost(cfg.node(ir.blockOf(inst)))?.loop !== undefined;
}

function mayCarryOver(precedence: Precedence, accesses: ConfinedAccesses): boolean {
  if (writesOf(accesses).length === 0) return false;
  const reset = precedence.firstOf(accesses.stores);
  return readsOf(accesses).some((read) => !reset || !precedence.precedes(reset, read));
}

function moveInto(editor: Editor, func: Func, { variable, chains }: ConfinedAccesses): void {
  const { ir } = editor;
  const def = ir.def(variable);
  editor.move(def, editor.after(ir.def(ir.entryBlock(func))));
  editor.setArg(def, 0, StorageClass.Function);
  for (const pointer of [def, ...chains]) {
    editor.setType(pointer, pointerType(editor, StorageClass.Function, pointeeOf(ir, ir.type(pointer))));
  }
}
