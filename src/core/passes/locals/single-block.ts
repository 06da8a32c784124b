import type { Editor } from '../../ir/editor';
import { NO_ID, NO_INST } from '../../ir/handles';
import { forwardValue } from '../../semantics/inheritance';
import { Op } from '../../spirv/generated/enums';
import type { Rule } from '../../ir/journal';
import { retireOverwritten } from '../utils/debug-values';
import type { Pass } from '../utils/pass';
import { forwardableValue, localHistoriesOf, retireIfUnread, type LocalHistory } from './local-history';

const KNOWN_LOAD: Rule = { name: 'load-known-in-block', reason: '{0} reads what {1} has just stored or loaded.' };
const IDLE_STORE: Rule = {
  name: 'store-of-same-value',
  reason: '{0} stores what {1} shows the variable to hold already.',
};
const OVERWRITTEN: Rule = {
  name: 'overwritten-store',
  reason: '{1} overwrites what {0} stores before anything reads it.',
};
const UNREAD: Rule = { name: 'unread-variable', reason: 'No load of {0} is left.' };

export const eliminateLocalSingleBlock: Pass = {
  name: 'eliminate-local-single-block',
  description:
    'Within each block, forwards stored values of local variables to their loads, and removes overwritten stores.',
  run({ ir, editor }) {
    for (const func of ir.definedFunctions()) {
      for (const history of localHistoriesOf(editor, func, ({ loads, stores }) => loads.length + stores.length > 1)) {
        forwardWithinBlocks(editor, history);
        editor.step(UNREAD, ir.def(history.accesses.variable));
        retireIfUnread(editor, history.accesses);
      }
    }
  },
};

function forwardWithinBlocks(editor: Editor, { accesses: { variable }, events }: LocalHistory): void {
  const { ir } = editor;
  let block = NO_ID;
  /** The load or store that shows what the variable holds. */
  let witness = NO_INST;
  let unreadStore = NO_INST;
  for (const inst of events) {
    if (ir.blockOf(inst) !== block) witness = unreadStore = NO_INST;
    block = ir.blockOf(inst);
    const isLoad = ir.op(inst) === Op.Load;
    const known = ir.op(witness) === Op.Store ? ir.arg(witness, 1) : ir.id(witness);
    if (ir.arg(inst, 0) !== variable) {
      if (isLoad) unreadStore = NO_INST;
      else witness = NO_INST;
    } else if (isLoad && known && known !== ir.id(inst)) {
      editor.step(KNOWN_LOAD, inst, witness);
      forwardValue(editor, inst, known);
    } else if (isLoad) {
      witness = inst;
      unreadStore = NO_INST;
    } else if (ir.arg(inst, 1) === known) {
      editor.step(IDLE_STORE, inst, witness);
      editor.remove(inst);
    } else {
      editor.step(OVERWRITTEN, unreadStore, inst);
      if (unreadStore) retireOverwritten(editor, unreadStore, inst);
      witness = forwardableValue(ir, inst) ? inst : NO_INST;
      unreadStore = inst;
    }
  }
}
