import { accessesOf, initializerOf, localVariablesOf, type VariableAccesses } from '../../analysis/variable-accesses';
import { declarationsOf, describeValue } from '../../ir/debug-variables';
import type { Editor } from '../../ir/editor';
import { NO_ID, type Func, type Id, type Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { mayForward } from '../../semantics/obligations';
import { Op } from '../../spirv/generated/enums';
import type { Rule } from '../../ir/journal';
import { retireWrite } from '../utils/debug-values';

const ESCAPES: Rule = {
  name: 'variable-escapes',
  reason: '{0} stays in memory, because {1} is no plain load or store of it.',
};

/** A local variable that only loads and stores touch. */
export interface LocalHistory {
  readonly accesses: VariableAccesses;
  /** Its loads and stores, whole and partial, in file order. */
  readonly events: Inst[];
}

/** In the order of their first access, so that a variable comes before those that are copied from it. */
export function localHistoriesOf(
  editor: Editor,
  func: Func,
  isWanted: (accesses: VariableAccesses) => boolean,
): LocalHistory[] {
  const { ir } = editor;
  const byPointer = new Map<Id, LocalHistory>();
  for (const variable of localVariablesOf(ir, func)) {
    const accesses = accessesOf(ir, variable);
    if (accesses.obstacle) editor.remark(ESCAPES, ir.def(variable), accesses.obstacle);
    if (accesses.obstacle || !isWanted(accesses)) continue;
    const history = { accesses, events: [] };
    byPointer.set(variable, history);
    for (const chain of accesses.chains) byPointer.set(ir.id(chain), history);
  }
  const histories: LocalHistory[] = [];
  if (byPointer.size === 0) return histories;
  for (let inst = ir.def(func), end = ir.functionEnd(func); inst !== end; inst = ir.next(inst)) {
    const op = ir.op(inst);
    const history = op === Op.Load || op === Op.Store ? byPointer.get(ir.arg(inst, 0)) : undefined;
    if (history?.events.push(inst) === 1) histories.push(history);
  }
  return histories;
}

/** The value that a store leaves for loads to take, or NO_ID. */
export function forwardableValue(ir: Module, store: Inst): Id {
  return mayForward(ir, store) ? ir.arg(store, 1) : NO_ID;
}

/** Removes a variable with its stores if nothing reads it any more. A debugger can still follow its value. */
export function retireIfUnread(
  editor: Editor,
  { variable, loads, stores, chains, partialLoads, partialStores }: VariableAccesses,
): void {
  const { ir } = editor;
  if (partialLoads.length + partialStores.length > 0 || loads.some((load) => ir.isAttached(load))) return;
  const initializer = initializerOf(ir, variable);
  const declaration = declarationsOf(ir, variable).at(0);
  if (initializer && declaration) describeValue(editor, variable, initializer, declaration);
  for (const store of stores) if (ir.isAttached(store)) retireWrite(editor, store);
  for (const chain of chains.toReversed()) editor.remove(chain);
  editor.remove(ir.def(variable));
}
