import { CallGraph } from '../../analysis/call-graph';
import { actsUnused, isPinned, type PreserveOptions } from '../../analysis/pinned-globals';
import { belongsInInterface, entryPointsOf } from '../../ir/entry-points';
import type { Func, Id } from '../../ir/handles';
import type { Rule } from '../../ir/journal';
import type { Module } from '../../ir/module';
import { Section } from '../../ir/sections';
import { storageOf } from '../../semantics/pointers';
import { Op, StorageClass } from '../../spirv/generated/enums';
import { isVariable } from '../../spirv/opcodes';
import type { Pass } from '../utils/pass';

const EXACT_INTERFACE: Rule = {
  name: 'exact-interface',
  reason: '{0} now lists each variable that its code uses, once: {#1} entries go and {#2} are added.',
};
const PINNED_INTERFACE: Rule = {
  name: 'pinned-interface',
  reason: 'The code of {1} does not use {0}, but listing it has an effect or an option preserves it.',
};

export const removeUnusedInterfaceVariables: Pass = {
  name: 'remove-unused-interface-variables',
  description: 'Makes each entry point list just the variables that its code uses.',
  run({ ir, editor, options }) {
    const calls = new CallGraph(ir);
    const variablesOf = listableVariablesByFunction(ir);
    for (const { inst, func, interface: listed } of entryPointsOf(ir)) {
      const used = new Set(calls.bottomUp([func]).flatMap((reached) => variablesOf.get(reached) ?? []));
      const kept = [...new Set(listed)].filter((id) => used.has(id) || mustStayListed(ir, id, options));
      for (const id of kept) if (!used.has(id)) editor.remark(PINNED_INTERFACE, ir.def(id), inst);
      const wanted = new Set([...kept, ...used]);
      const [dropped, added] = [listed.length - kept.length, wanted.size - kept.length];
      if (dropped === 0 && added === 0) continue;
      editor.step(EXACT_INTERFACE, inst, dropped, added);
      editor.rewrite(inst, Op.EntryPoint, [...ir.args(inst).slice(0, ir.argCount(inst) - listed.length), ...wanted]);
    }
  },
};

function mustStayListed(ir: Module, variable: Id, options: PreserveOptions): boolean {
  const def = ir.def(variable);
  if (storageOf(ir, variable) !== StorageClass.Output) return isPinned(ir, def, options);
  // Other passes keep an unwritten output for the next stage's sake; to ask for this pass is to give that up.
  const hasInitializer = ir.argCount(def) > (ir.op(def) === Op.Variable ? 1 : 2);
  return hasInitializer || actsUnused(ir, variable) || options.preserveInterface === true;
}

/** A function also uses the variables that it reaches through other globals, such as a pointer's initializer. */
function listableVariablesByFunction(ir: Module): Map<Func, Id[]> {
  const variablesOf = new Map<Func, Id[]>(ir.functions().map((func) => [func, []]));
  for (const inst of ir.section(Section.Globals)) {
    const variable = ir.id(inst);
    if (!isVariable(ir.op(inst)) || !belongsInInterface(ir, variable)) continue;
    const functions = new Set<Func>();
    const globals = new Set([variable]);
    for (const id of globals) {
      for (const user of [...ir.users(id), ...ir.debugUsers(id)]) {
        if (ir.functionOf(user)) functions.add(ir.functionOf(user));
        else if (ir.id(user)) globals.add(ir.id(user));
      }
    }
    for (const func of functions) variablesOf.get(func)?.push(variable);
  }
  return variablesOf;
}
