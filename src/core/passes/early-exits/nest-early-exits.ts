import { cfgOf, NO_NODE, type Cfg, type Node } from '../../analysis/cfg';
import { constructsOf, isInside, type Construct } from '../../analysis/constructs';
import { MAX_NESTING_DEPTH } from '../../base/limits';
import { booleanConstant } from '../../ir/constants';
import type { Editor } from '../../ir/editor';
import type { Block, Func, Inst } from '../../ir/handles';
import type { Rule } from '../../ir/journal';
import type { Module } from '../../ir/module';
import { emitPhi, phisOf } from '../../ir/phis';
import { Op, SelectionControl } from '../../spirv/generated/enums';
import { restoreBlockOrder } from '../utils/blocks';
import type { Pass } from '../utils/pass';
import { removeTrivialPhis } from '../utils/trivial-phis';
import { removeUnreachableCode } from '../utils/unreachable';
import { arrivalsAt, endOf, forksOf, type Fork } from './exit-plan';
import { emitJunction } from './junction';

const NEST: Rule = {
  name: 'nest-early-exits',
  reason: 'What follows each early exit from the construct of {0} becomes an arm of a selection ({#1} in all).',
};
const TOO_DEEP: Rule = {
  name: 'nesting-limit',
  reason: 'The early exits of {0} stay: {1} might nest deeper than SPIR-V allows.',
};

/**
 * A GPU has no jumps for single invocations, so drivers spell out a `break` from a switch and a `continue` with flags.
 * They then see paths on which values are not set, and in a loop they keep each of those in a register from trip to trip.
 */
export const nestEarlyExits: Pass = {
  name: 'nest-early-exits',
  description: 'Turns a `continue` or an early `break` from a switch, as --merge-return leaves it, into if and else.',
  run({ ir, editor }) {
    for (const func of ir.definedFunctions()) nestIn(editor, func);
  },
};

/** What can be told without knowing how constructs nest. */
function mayHaveEarlyExits(ir: Module, cfg: Cfg, header: Node): boolean {
  if (cfg.merge[header] === NO_NODE) return false;
  const continueTarget = cfg.continueTarget[header];
  if (continueTarget === NO_NODE) return ir.op(ir.terminator(cfg.blocks[header])) === Op.Switch;
  return continueTarget !== header && arrivalsAt(cfg, continueTarget).length > 1;
}

function nestIn(editor: Editor, func: Func): void {
  const { ir } = editor;
  const before = cfgOf(ir, func);
  if (!before.blocks.some((_, node) => mayHaveEarlyExits(ir, before, node))) return;
  removeUnreachableCode(editor, func);
  const cfg = cfgOf(ir, func);
  const plans = plansFor(editor, cfg);
  if (plans.size === 0) return;
  for (const [region, forks] of plans) new Nester(editor, cfg, region).nest(forks);
  removeUnreachableCode(editor, func);
  restoreBlockOrder(editor, func);
  const after = cfgOf(ir, func);
  const phis = after.blocks.flatMap((block) => phisOf(ir, block));
  removeTrivialPhis(editor, phis, after);
}

/** No two regions share a fork, so one analysis serves them all. */
function plansFor(editor: Editor, cfg: Cfg): Map<Construct, Fork[]> {
  const { ir } = editor;
  const constructs = constructsOf(ir, cfg);
  const deepest = constructs.all.reduce((a, b) => (b.depth > a.depth ? b : a), constructs.all[0]);
  const plans = new Map<Construct, Fork[]>();
  /** How much deeper the plans may push what a construct holds. */
  const added = new Map<Construct | undefined, number>();
  for (const construct of constructs.all) {
    const around = added.get(construct.parent) ?? 0;
    added.set(construct, around);
    if (!mayHaveEarlyExits(ir, cfg, construct.header)) continue;
    const declaration = ir.mergeInst(cfg.blocks[construct.header]);
    const forks = forksOf(ir, cfg, constructs, construct);
    if ('rule' in forks) {
      editor.remark(forks.rule, declaration, forks.cause);
    } else if (deepest.depth + around + forks.length > MAX_NESTING_DEPTH) {
      editor.remark(TOO_DEEP, declaration, ir.mergeInst(cfg.blocks[deepest.header]));
    } else if (forks.length > 0) {
      plans.set(construct, forks);
      added.set(construct, around + forks.length);
    }
  }
  return plans;
}

/** Works from the outside in. It keeps the graph from before any edit, since no edit changes what dominates a fork. */
class Nester {
  private readonly ir: Module;
  /** The blocks that leave the region or a selection that has a flag, and where each of them branches to by now. */
  private readonly exits = new Map<Node, Block>();

  constructor(
    private readonly editor: Editor,
    private readonly cfg: Cfg,
    private readonly region: Construct,
  ) {
    this.ir = editor.ir;
    for (const node of arrivalsAt(cfg, endOf(region))) this.exits.set(node, cfg.blocks[endOf(region)]);
  }

  nest(forks: readonly Fork[]): void {
    const { editor, ir, cfg } = this;
    const { header } = this.region;
    const branch = this.branchOf(header);
    const declaration = ir.mergeInst(cfg.blocks[header]);
    editor.step(NEST, declaration, forks.length);
    for (const fork of forks) this.close(fork);
    if (this.region.kind === 'loop' || cfg.successors[header].length > 1) return;
    editor.remove(declaration);
    editor.rewrite(branch, Op.Branch, [ir.arg(branch, 1)]);
  }

  /** Joins all paths from a fork in a block of their own, which is then the merge block of a selection. */
  private close({ header, selection, needsFlag }: Fork): void {
    const { editor, ir, cfg, exits } = this;
    const own = [...exits.keys()].filter((node) => cfg.dominators.dominates(header, node));
    const end = emitJunction(editor, [{ to: exits.get(own[0])!, branches: own.map((node) => this.branchOf(node)) }]);
    for (const node of own) exits.set(node, end);
    if (!selection) editor.emitEffect(this.branchOf(header), Op.SelectionMerge, [end, SelectionControl.None]);
    else editor.setArg(ir.mergeInst(cfg.blocks[header]), 0, needsFlag ? this.skipByFlag(selection, own, end) : end);
  }

  /** Makes the breaks in a selection meet its other paths, and then go around what follows. Returns where they meet. */
  private skipByFlag(selection: Construct, exits: readonly Node[], end: Block): Block {
    const { editor, ir, cfg } = this;
    const rest = cfg.blocks[selection.merge];
    const staying = arrivalsAt(cfg, selection.merge);
    const leaving = exits.filter((node) => isInside(cfg, selection, node));
    const meeting = emitJunction(editor, [
      { to: rest, branches: staying.map((node) => this.branchOf(node)) },
      { to: end, branches: leaving.map((node) => this.branchOf(node)) },
    ]);
    const entries = [...staying, ...leaving].map((node, i) => ({
      from: cfg.blocks[node],
      value: booleanConstant(editor, i >= staying.length),
    }));
    const hasLeft = emitPhi(editor, meeting, ir.typeOf(entries[0].value), entries);
    const choice = ir.terminator(meeting);
    editor.emitEffect(choice, Op.SelectionMerge, [end, SelectionControl.None]);
    editor.rewrite(choice, Op.BranchConditional, [hasLeft, end, rest]);
    for (const node of [...staying, ...leaving]) this.exits.set(node, meeting);
    return meeting;
  }

  private branchOf(node: Node): Inst {
    return this.ir.terminator(this.cfg.blocks[node]);
  }
}
