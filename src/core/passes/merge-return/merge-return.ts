import { cfgOf, NO_NODE, predecessorsOf } from '../../analysis/cfg';
import { isInside, type Construct } from '../../analysis/constructs';
import { MAX_NESTING_DEPTH } from '../../base/limits';
import { hasCapability } from '../../ir/capabilities';
import { booleanConstant, uintConstant, undefinedValue } from '../../ir/constants';
import type { Editor } from '../../ir/editor';
import { NO_ID, type Block, type Func, type Id, type Inst } from '../../ir/handles';
import type { Rule } from '../../ir/journal';
import type { Module } from '../../ir/module';
import { addUndefinedEntries, afterPhis, emitPhi } from '../../ir/phis';
import { isChoosableType } from '../../ir/types';
import { inherit } from '../../semantics/inheritance';
import { Obligation } from '../../semantics/obligation';
import { Capability, Op, SelectionControl } from '../../spirv/generated/enums';
import { isMerge } from '../../spirv/opcodes';
import { emitLabel, insertPreheader, restoreBlockOrder, splitBlock } from '../utils/blocks';
import type { Pass } from '../utils/pass';
import { SsaBuilder } from '../utils/ssa-builder';
import { removeTrivialPhis } from '../utils/trivial-phis';
import { removeUnreachableCode } from '../utils/unreachable';
import { ReturnRoutes } from './return-routes';
import { irreplaceableValue, restoreDominance } from './stranded-values';

const MERGE: Rule = {
  name: 'merge-returns',
  reason: 'The returns of {0} ({#1} in all) become breaks that lead to one new exit block.',
};
const OWN_MERGE: Rule = {
  name: 'own-merge-block',
  reason: 'A return will pass through {0}, which has another role as well.',
};
const IN_CONTINUE: Rule = {
  name: 'return-in-continue',
  reason: '{0} keeps its returns: no break may stand where {1} does.',
};
const NO_PHI: Rule = {
  name: 'no-phi-for-type',
  reason: '{0} keeps its returns: {1} would need a phi, which its type may not have, and cannot be computed again.',
};
const TOO_DEEP: Rule = {
  name: 'nesting-limit',
  reason: '{0} keeps its returns: {1} would nest deeper than SPIR-V allows.',
};

export const mergeReturn: Pass = {
  name: 'merge-return',
  description: 'Leaves each function with one return, outside every selection and loop.',
  run({ ir, editor }) {
    for (const func of ir.definedFunctions()) {
      if (new ReturnRoutes(ir, func).isMerged) continue;
      removeUnreachableCode(editor, func);
      if (prepare(editor, func)) mergeReturns(editor, func);
    }
  },
};

/** Returns whether there are returns to merge, and they can be. */
function prepare(editor: Editor, func: Func): boolean {
  const { ir } = editor;
  const routes = new ReturnRoutes(ir, func);
  if (routes.isMerged) return false;
  const { cfg, constructs, returns, crossed } = routes;
  const decline = (rule: Rule, cause: Inst): false => {
    editor.remark(rule, ir.def(func), cause);
    return false;
  };

  const inContinue = returns.find((node) => constructs.continueConstructOf(node));
  if (inContinue !== undefined) return decline(IN_CONTINUE, ir.terminator(cfg.blocks[inContinue]));
  const deepest = constructs.all.find(({ depth }) => depth >= MAX_NESTING_DEPTH);
  if (deepest) return decline(TOO_DEEP, ir.mergeInst(cfg.blocks[deepest.header]));
  if (returnsValue(ir, func) && !isChoosableType(ir, ir.typeOf(func)))
    return decline(NO_PHI, ir.terminator(cfg.blocks[returns[0]]));
  const stuck = crossed.length > 0 && irreplaceableValue(ir, cfg, routes.futureDominators());
  if (stuck) return decline(NO_PHI, stuck);

  for (const construct of crossed) {
    const merge = cfg.blocks[construct.merge];
    const isShared =
      cfg.continueTarget[construct.merge] !== NO_NODE || ir.hasUsers(merge, (user) => isMerge(ir.op(user)), 2);
    editor.step(OWN_MERGE, ir.def(merge));
    if (isShared) insertPreheader(editor, merge, (block) => isInside(cfg, construct, cfg.node(block)));
  }
  return true;
}

function returnsValue(ir: Module, func: Func): boolean {
  return ir.opOf(ir.typeOf(func)) !== Op.TypeVoid;
}

/** A branch that is taken when the function is returning, and what it returns then. */
interface Departure {
  readonly branch: Inst;
  readonly value: Id;
}

function mergeReturns(editor: Editor, func: Func): void {
  const { ir } = editor;
  const routes = new ReturnRoutes(ir, func);
  const { cfg } = routes;
  const returns = routes.returns.map((node) => ({ node, inst: ir.terminator(cfg.blocks[node]) }));
  editor.step(MERGE, ir.def(func), returns.length);
  const exit = emitLabel(editor, ir.functionEnd(func));
  const finalReturn = editor.emitEffect(ir.functionEnd(func), Op.Return, [], returns[0].inst);

  const landingOf = (left: Construct | undefined): Block => (left ? cfg.blocks[left.merge] : exit);
  const departures = new Map<Block, Departure[]>([undefined, ...routes.crossed].map((left) => [landingOf(left), []]));
  for (const { node, inst } of returns) {
    const landing = landingOf(routes.leftFrom(node));
    departures.get(landing)?.push({ branch: inst, value: ir.args(inst).at(0) ?? NO_ID });
    editor.rewrite(inst, Op.Branch, [landing]);
  }
  const phis: Inst[] = [];
  for (const construct of routes.crossed) {
    const landing = landingOf(construct);
    const onward = landingOf(routes.leftFrom(construct.merge));
    const departure = passThrough(editor, landing, departures.get(landing) ?? [], onward);
    departures.get(onward)?.push(departure);
    if (departure.value) phis.push(ir.def(departure.value));
  }
  if (returnsValue(ir, func)) {
    const value = joinReturnValues(editor, exit, departures.get(exit) ?? [], []);
    editor.rewrite(finalReturn, Op.ReturnValue, [value]);
    phis.push(ir.def(value));
  }
  if (routes.constructs.all.length > 0 || hasCapability(ir, Capability.Shader))
    wrapInSwitch(editor, cfg.blocks[0], exit);

  restoreBlockOrder(editor, func);
  const builder = new SsaBuilder(editor, cfgOf(ir, func));
  const { blocks } = builder.cfg;
  const landings = new Map(
    [...departures].flatMap(([landing, all]) => all.map(({ branch }) => [branch, landing] as const)),
  );
  if (routes.crossed.length > 0)
    restoreDominance(builder, (from, to) => landings.get(ir.terminator(blocks[from])) === blocks[to]);
  removeTrivialPhis(editor, [...phis, ...builder.phis], builder.cfg);
}

/** Makes a merge block break again when it was reached by a return. */
function passThrough(editor: Editor, landing: Block, arrivals: readonly Departure[], onward: Block): Departure {
  const { ir } = editor;
  const returning = new Set(arrivals.map(({ branch }) => ir.blockOf(branch)));
  const others = predecessorsOf(ir, landing).filter((block) => !returning.has(block));
  addUndefinedEntries(editor, landing, [...returning]);
  const value = returnsValue(ir, ir.functionOf(ir.def(landing)))
    ? joinReturnValues(editor, landing, arrivals, others)
    : NO_ID;
  if (others.length === 0) {
    editor.rewrite(ir.terminator(landing), Op.Branch, [onward]);
  } else {
    const entries = [...returning, ...others].map((from) => ({
      from,
      value: booleanConstant(editor, returning.has(from)),
    }));
    const isReturning = emitPhi(editor, landing, ir.typeOf(entries[0].value), entries);
    const rest = splitBlock(editor, afterPhis(ir, landing));
    editor.rewrite(ir.terminator(landing), Op.BranchConditional, [isReturning, onward, rest]);
  }
  return { branch: ir.terminator(landing), value };
}

function joinReturnValues(
  editor: Editor,
  landing: Block,
  arrivals: readonly Departure[],
  others: readonly Block[],
): Id {
  const { ir } = editor;
  const func = ir.functionOf(ir.def(landing));
  const type = ir.typeOf(func);
  const phi = emitPhi(editor, landing, type, [
    ...arrivals.map(({ branch, value }) => ({ from: ir.blockOf(branch), value })),
    ...others.map((from) => ({ from, value: undefinedValue(editor, type) })),
  ]);
  inherit(editor, func, phi, Obligation.Relaxed);
  return phi;
}

/** A switch with one case is the least that gives a break somewhere to go. The entry block's code stays where it is. */
function wrapInSwitch(editor: Editor, entry: Block, exit: Block): void {
  const { ir } = editor;
  const body = splitBlock(editor, ir.blockExit(entry));
  editor.emitEffect(ir.terminator(entry), Op.SelectionMerge, [exit, SelectionControl.None]);
  editor.rewrite(ir.terminator(entry), Op.Switch, [uintConstant(editor, 0), body]);
}
