import { cfgOf, type Cfg } from '../../analysis/cfg';
import { initializerOf, type VariableAccesses } from '../../analysis/variable-accesses';
import type { Editor } from '../../ir/editor';
import type { Module } from '../../ir/module';
import { forwardValue } from '../../semantics/inheritance';
import { Op } from '../../spirv/generated/enums';
import type { Rule } from '../../ir/journal';
import type { Pass } from '../utils/pass';
import { forwardableValue, localHistoriesOf, retireIfUnread, type LocalHistory } from './local-history';

const SINGLE_STORE: Rule = {
  name: 'single-store',
  reason: 'Only {1} gives {0} a value, so the loads after it take that value.',
};

export const eliminateLocalSingleStore: Pass = {
  name: 'eliminate-local-single-store',
  description: 'Replaces the loads of a local variable that is written once by the value written.',
  run({ ir, editor }) {
    for (const func of ir.definedFunctions()) {
      for (const history of localHistoriesOf(editor, func, (accesses) => isWrittenOnce(ir, accesses))) {
        forwardOnlyValue(editor, cfgOf(ir, func), history);
      }
    }
  },
};

function isWrittenOnce(ir: Module, { variable, stores, partialStores }: VariableAccesses): boolean {
  return partialStores.length === 0 && stores.length + (initializerOf(ir, variable) ? 1 : 0) === 1;
}

function forwardOnlyValue(editor: Editor, cfg: Cfg, { accesses, events }: LocalHistory): void {
  const { ir } = editor;
  const { variable, stores } = accesses;
  const write = stores.at(0) ?? ir.def(variable);
  const value = stores.length > 0 ? forwardableValue(ir, write) : initializerOf(ir, variable);
  if (!value) return;
  editor.step(SINGLE_STORE, ir.def(variable), write);
  const home = cfg.node(ir.blockOf(write));
  // A block follows its dominators in the file, so all loads that the write dominates come after it.
  for (const inst of events.slice(events.indexOf(write) + 1)) {
    const isWholeLoad = ir.op(inst) === Op.Load && ir.arg(inst, 0) === variable;
    if (isWholeLoad && cfg.dominators.dominates(home, cfg.node(ir.blockOf(inst)))) forwardValue(editor, inst, value);
  }
  retireIfUnread(editor, accesses);
}
