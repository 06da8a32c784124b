import { cfgOf, NO_NODE, type Node } from '../../analysis/cfg';
import { initializerOf } from '../../analysis/variable-accesses';
import { undefinedValue } from '../../ir/constants';
import { describeValue } from '../../ir/debug-variables';
import type { Editor } from '../../ir/editor';
import { NO_INST, type Func, type Inst } from '../../ir/handles';
import type { Rule } from '../../ir/journal';
import { afterPhis } from '../../ir/phis';
import { isChoosableType, isPointerType, pointeeOf } from '../../ir/types';
import { forwardValue, inherit } from '../../semantics/inheritance';
import { Obligation } from '../../semantics/obligation';
import { Op } from '../../spirv/generated/enums';
import type { Pass } from '../utils/pass';
import { SsaBuilder, type ReachingValue } from '../utils/ssa-builder';
import { removeTrivialPhis } from '../utils/trivial-phis';
import { forwardableValue, localHistoriesOf, retireIfUnread, type LocalHistory } from './local-history';

const PROMOTE: Rule = {
  name: 'promote-variable',
  reason: '{0} is only loaded and stored whole, so each load takes the stored value that reaches it.',
};
const PARTIAL_ACCESS: Rule = {
  name: 'partial-access',
  reason: '{0} stays in memory, because {1} touches only a part of it.',
};
const NO_PHI: Rule = {
  name: 'no-phi-for-type',
  reason: '{0} stays in memory: {1} would need a phi, which its type may not have.',
};
const SAMPLED_IMAGE: Rule = {
  name: 'stored-sampled-image',
  reason: '{0} stays in memory: what {1} stores may not be handed straight to a load.',
};

export const ssaRewrite: Pass = {
  name: 'ssa-rewrite',
  aliases: ['eliminate-local-multi-store'],
  description: 'Turns local variables into values, with phis where paths join.',
  run({ ir, editor }) {
    for (const func of ir.definedFunctions()) while (promoteVariables(editor, func));
  },
};

/** Returns whether a pointer came out of memory, which may free the variable that it points to. */
function promoteVariables(editor: Editor, func: Func): boolean {
  const { ir } = editor;
  const histories = localHistoriesOf(editor, func, ({ variable, partialLoads, partialStores }) => {
    const partial = partialLoads.at(0) ?? partialStores.at(0);
    if (partial) editor.remark(PARTIAL_ACCESS, ir.def(variable), partial);
    return !partial;
  });
  if (histories.length === 0) return false;
  const builder = new SsaBuilder(editor, cfgOf(ir, func));
  let hasFreedPointer = false;
  for (const history of histories) {
    const holdsPointer = isPointerType(ir, pointeeOf(ir, ir.typeOf(history.accesses.variable)));
    if (promote(builder, history) && holdsPointer) hasFreedPointer = true;
  }
  removeTrivialPhis(editor, builder.phis, builder.cfg);
  return hasFreedPointer;
}

function promote(builder: SsaBuilder, { accesses, events }: LocalHistory): boolean {
  const { editor, cfg } = builder;
  const { ir } = editor;
  const { variable, stores } = accesses;
  const type = pointeeOf(ir, ir.typeOf(variable));
  const stuck = stores.find((store) => !forwardableValue(ir, store));
  if (stuck) editor.remark(SAMPLED_IMAGE, ir.def(variable), stuck);
  if (stuck) return false;

  const lastStores = new Map<Node, Inst>();
  const loads: { load: Inst; node: Node; store: Inst }[] = [];
  for (const inst of events) {
    const node = cfg.node(ir.blockOf(inst));
    if (ir.op(inst) === Op.Store) lastStores.set(node, inst);
    else loads.push({ load: inst, node, store: lastStores.get(node) ?? NO_INST });
  }
  let tracked: ReachingValue | undefined;
  const reaching = (): ReachingValue =>
    (tracked ??= builder.track({
      type,
      initial: initializerOf(ir, variable),
      assignedIn: [...lastStores.keys()],
      valueAtEnd: (node) => ir.arg(lastStores.get(node) ?? NO_INST, 1),
      onPhi(phi) {
        inherit(editor, variable, ir.id(phi), Obligation.Relaxed);
        if (ir.hasDebugUses(variable)) describeValue(editor, variable, ir.id(phi), afterPhis(ir, ir.blockOf(phi)));
      },
    }));

  const joined = isChoosableType(ir, type)
    ? undefined
    : loads.find(({ node, store }) => !store && reaching().joinFor(node) !== NO_NODE);
  if (joined) editor.remark(NO_PHI, ir.def(variable), joined.load);
  if (joined) return false;

  editor.step(PROMOTE, ir.def(variable));
  for (const { load, node, store } of loads) {
    const value = store ? ir.arg(store, 1) : reaching().atEntry(node);
    // Only unreachable code can store a value before it loads it.
    forwardValue(editor, load, value === ir.id(load) ? undefinedValue(editor, type) : value);
  }
  retireIfUnread(editor, accesses);
  return true;
}
