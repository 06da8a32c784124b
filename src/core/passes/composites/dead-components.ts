import { memoized } from '../../base/maps';
import { undefinedValue } from '../../ir/constants';
import type { Editor } from '../../ir/editor';
import { NO_ID, type Func, type Id, type Inst } from '../../ir/handles';
import type { Rule } from '../../ir/journal';
import type { Module } from '../../ir/module';
import { shuffledFrom } from '../../ir/shuffles';
import { isPlainDataType, isStorageOnlyType } from '../../ir/types';
import { Effect, effectOf } from '../../semantics/effects';
import { forwardValue } from '../../semantics/inheritance';
import { mayRunOnSpeculation, toleratesAnyOperands } from '../../semantics/obligations';
import { Op } from '../../spirv/generated/enums';
import { forgetDescriptionsOf, hasDebugInfo } from '../utils/debug-values';
import { removeOrphans } from '../utils/orphans';
import type { Pass } from '../utils/pass';
import { LiveComponents } from './live-components';
import { constructFrom, gatheredScalars } from './vector-sources';

const DEAD_INSERT: Rule = { name: 'dead-insert', reason: 'Nothing reads the part that {0} inserts.' };
const UNREAD_VALUE: Rule = { name: 'unread-value', reason: 'No component of {0} reaches a result.' };
const UNREAD_BASE: Rule = {
  name: 'unread-insert-base',
  reason: 'Only the part that {0} inserts is read, and nothing of {1}.',
};
const IDLE_SHUFFLE: Rule = {
  name: 'idle-shuffle',
  reason: 'The components of {0} that are read are those of {1}, in their places.',
};

const GATHER: Rule = {
  name: 'gather-read-components',
  reason: 'The components of {0} that are read are scalars at hand, so it is built from those without the inserts.',
};

export const vectorDce: Pass = {
  name: 'vector-dce',
  description: 'Finds the components of vectors that nothing reads, and removes the code that computes only those.',
  run({ ir, editor }) {
    const mayBeUndefined = memoized((type: Id) => isPlainDataType(ir, type) && !isStorageOnlyType(ir, type));
    const live = new LiveComponents(
      ir,
      (inst) => !mayBeUndefined(ir.type(inst)) || effectOf(ir, inst) >= Effect.Observable,
    );
    for (const func of ir.definedFunctions()) {
      // Users go before what they use, so a dead value is left with only the users that ignore it.
      for (const inst of live.analyze(func)) {
        if (ir.isAttached(inst)) trim(editor, live, inst);
      }
    }
  },
};

export const eliminateDeadInserts: Pass = {
  name: 'eliminate-dead-inserts',
  description: 'Removes inserts into vectors, matrices, structs and arrays whose part is overwritten or never read.',
  run({ ir, editor }) {
    const functions = ir.definedFunctions().filter((func) => hasInsert(ir, func));
    if (functions.length === 0) return;
    // What may fault stays here even if it is unused, so it must keep the operands that it has.
    const live = new LiveComponents(
      ir,
      (inst) => !toleratesAnyOperands(ir, inst) || (ir.op(inst) !== Op.Phi && !mayRunOnSpeculation(ir, inst)),
    );
    for (const func of functions) {
      for (const inst of live.analyze(func)) {
        if (ir.op(inst) !== Op.CompositeInsert || !ir.isAttached(inst) || !isDeadInsert(ir, live, inst)) continue;
        bypassInsert(editor, live, inst);
        removeOrphans(editor, [ir.arg(inst, 0), ir.arg(inst, 1)]);
      }
    }
  },
};

function trim(editor: Editor, live: LiveComponents, inst: Inst): void {
  const { ir } = editor;
  const op = ir.op(inst);
  const read = live.of(ir.id(inst));
  if (op === Op.CompositeInsert && isDeadInsert(ir, live, inst)) return bypassInsert(editor, live, inst);
  if (read === 0) return removeUnread(editor, live, inst);
  if (op !== Op.CompositeInsert && op !== Op.VectorShuffle) return;
  const isOnVectors = live.isOnShortVectors(inst);
  const scalars = isOnVectors && gatheredScalars(ir, inst, read);
  if (scalars) {
    const operands = ir.idArgs(inst);
    editor.step(GATHER, inst);
    hideFromDebugger(editor, live, inst);
    constructFrom(editor, inst, scalars);
    removeOrphans(editor, operands);
  } else if (op === Op.CompositeInsert) {
    forgetUnreadBase(editor, live, inst);
  } else if (isOnVectors) {
    bypassIdleShuffle(editor, live, inst);
  }
}

function hasInsert(ir: Module, func: Func): boolean {
  for (let inst = ir.def(func), end = ir.functionEnd(func); inst !== end; inst = ir.next(inst)) {
    if (ir.op(inst) === Op.CompositeInsert) return true;
  }
  return false;
}

function isDeadInsert(ir: Module, live: LiveComponents, insert: Inst): boolean {
  // Unreachable code may insert into its own result.
  return !(live.of(ir.id(insert)) & live.masks.spanOf(insert).mask) && ir.arg(insert, 1) !== ir.id(insert);
}

function bypassInsert(editor: Editor, live: LiveComponents, insert: Inst): void {
  editor.step(DEAD_INSERT, insert);
  bypass(editor, live, insert, editor.ir.arg(insert, 1));
}

function bypass(editor: Editor, live: LiveComponents, inst: Inst, standIn: Id): void {
  hideFromDebugger(editor, live, inst);
  forwardValue(editor, inst, standIn);
}

/** For a value that is about to change where no code looks. A debugger would look, there and in what is made from it. */
function hideFromDebugger(editor: Editor, live: LiveComponents, inst: Inst): void {
  const { ir } = editor;
  if (hasDebugInfo(ir)) for (const value of live.spoil(ir.id(inst))) forgetDescriptionsOf(editor, value);
}

function removeUnread(editor: Editor, live: LiveComponents, inst: Inst): void {
  const { ir } = editor;
  if (ir.op(inst) === Op.Undef && ir.isUsed(ir.id(inst))) return;
  editor.step(UNREAD_VALUE, inst);
  hideFromDebugger(editor, live, inst);
  for (const use of ir.uses(ir.id(inst))) editor.setUse(use, undefinedValue(editor, ir.type(inst)));
  editor.remove(inst);
}

function forgetUnreadBase(editor: Editor, live: LiveComponents, insert: Inst): void {
  const { ir } = editor;
  const { mask, isExclusive } = live.masks.spanOf(insert);
  const base = ir.def(ir.arg(insert, 1));
  if (!isExclusive || live.of(ir.id(insert)) & ~mask || ir.op(base) === Op.Undef) return;
  editor.step(UNREAD_BASE, insert, base);
  hideFromDebugger(editor, live, insert);
  editor.setArg(insert, 1, undefinedValue(editor, ir.type(insert)));
}

function bypassIdleShuffle(editor: Editor, live: LiveComponents, shuffle: Inst): void {
  const { ir } = editor;
  const read = live.of(ir.id(shuffle));
  let source = NO_ID;
  for (let lane = 0; read >> lane; lane++) {
    const from = (read >> lane) & 1 ? shuffledFrom(ir, shuffle, lane) : undefined;
    if (!from) continue;
    if (from.index !== lane || (source && source !== from.source)) return;
    source = from.source;
  }
  if (source === ir.id(shuffle) || ir.typeOf(source) !== ir.type(shuffle)) return;
  editor.step(IDLE_SHUFFLE, shuffle, ir.def(source));
  bypass(editor, live, shuffle, source);
}
