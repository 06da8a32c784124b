import { cfgOf, NO_NODE, type Cfg } from '../../analysis/cfg';
import { constructsOf, type Construct } from '../../analysis/constructs';
import { undefinedValue } from '../../ir/constants';
import type { Editor } from '../../ir/editor';
import { NO_ID, type Id, type Inst } from '../../ir/handles';
import type { Rule } from '../../ir/journal';
import type { Module } from '../../ir/module';
import { afterPhis, entriesOf, phisOf, type PhiEntry } from '../../ir/phis';
import { pointerType } from '../../ir/types';
import { inherit, OF_VALUE } from '../../semantics/inheritance';
import { Obligation } from '../../semantics/obligation';
import { mayPassThroughVariable } from '../../semantics/obligations';
import { Op, StorageClass } from '../../spirv/generated/enums';
import type { Pass } from '../utils/pass';

const SHARED: Rule = {
  name: 'preset-shared-result',
  reason: 'Several cases give {0} the value {1}, so a variable is set to that once, before the switch.',
};
const IN_LOOP: Rule = {
  name: 'preset-in-loop',
  reason:
    '{0} becomes a variable that is reset before the switch, so that no driver keeps it from trip to trip of {1}.',
};
const NO_VARIABLE: Rule = {
  name: 'no-variable-for-phi',
  reason: '{0} stays a phi: its type or its decorations do not suit a local variable.',
};
const CONDITIONAL_BREAK: Rule = {
  name: 'conditional-break',
  reason: '{0} stays a phi: a store before {1} would also reach the paths that stay in the switch.',
};

/**
 * Drivers turn a switch into a row of ifs, and a phi after it into a copy in each of them. They lose sight of the fact
 * that one case always runs, so in a loop the value from the trip before seems to be needed too.
 */
export const presetSwitchResults: Pass = {
  name: 'preset-switch-results',
  description:
    'Turns a phi after a switch into a variable that is set before it, where that spares copies or registers.',
  run({ ir, editor }) {
    for (const func of ir.definedFunctions()) {
      const cfg = cfgOf(ir, func);
      if (!cfg.blocks.some((block) => ir.op(ir.terminator(block)) === Op.Switch)) continue;
      for (const construct of constructsOf(ir, cfg).all) {
        const endsAtLoop = cfg.continueTarget[construct.merge] !== NO_NODE;
        if (construct.kind === 'switch' && cfg.isReachable(construct.merge) && !endsAtLoop)
          presetResults(editor, cfg, construct);
      }
    }
  },
};

function presetResults(editor: Editor, cfg: Cfg, construct: Construct): void {
  const { ir } = editor;
  const header = cfg.blocks[construct.header];
  const merge = cfg.blocks[construct.merge];
  const start = afterPhis(ir, merge);
  for (const phi of phisOf(ir, merge)) {
    const entries = entriesOf(ir, phi);
    const direct = entries.find(({ from }) => from === header);
    const preset = direct?.value ?? commonestEarlyValue(ir, cfg, construct, entries);
    const others = entries.filter(({ value }) => value !== preset);
    const isShared = entries.length - others.length > 1;
    // A direct edge already makes the driver set the result before the switch.
    if (others.length === 0 || (!isShared && (direct || !construct.loop))) continue;
    const changes = others.filter(({ value }) => ir.opOf(value) !== Op.Undef);
    const choice = changes.map(({ from }) => ir.terminator(from)).find((branch) => ir.op(branch) !== Op.Branch);
    if (!mayPassThroughVariable(ir, phi)) {
      editor.remark(NO_VARIABLE, phi);
    } else if (choice) {
      editor.remark(CONDITIONAL_BREAK, phi, choice);
    } else {
      if (isShared) editor.step(SHARED, phi, ir.def(preset));
      else editor.step(IN_LOOP, phi, ir.mergeInst(cfg.blocks[construct.loop!.header]));
      const first = { from: header, value: preset || undefinedValue(editor, ir.type(phi)) };
      replaceByVariable(editor, phi, [first, ...changes], start);
    }
  }
}

/** Of those that are known before the switch; NO_ID if none is. */
function commonestEarlyValue(ir: Module, cfg: Cfg, { header }: Construct, entries: readonly PhiEntry[]): Id {
  const counts = new Map<Id, number>();
  let commonest = NO_ID;
  for (const { value } of entries) {
    const home = ir.blockOf(ir.def(value));
    if (ir.opOf(value) === Op.Undef || (home && !cfg.dominators.dominates(cfg.node(home), header))) continue;
    const count = (counts.get(value) ?? 0) + 1;
    if (count > (counts.get(commonest) ?? 0)) commonest = value;
    counts.set(value, count);
  }
  return commonest;
}

function replaceByVariable(editor: Editor, phi: Inst, stores: readonly PhiEntry[], loadBefore: Inst): void {
  const { ir } = editor;
  const type = ir.type(phi);
  const pointer = pointerType(editor, StorageClass.Function, type);
  const top = editor.after(ir.def(ir.entryBlock(ir.functionOf(phi))));
  const variable = editor.emit(top, Op.Variable, pointer, [StorageClass.Function]);
  inherit(editor, ir.id(phi), variable, Obligation.Relaxed);
  for (const { from, value } of stores) editor.emitEffect(ir.blockExit(from), Op.Store, [variable, value]);
  const load = editor.emit(loadBefore, Op.Load, type, [variable]);
  inherit(editor, ir.id(phi), load, OF_VALUE);
  editor.replace(phi, load);
}
