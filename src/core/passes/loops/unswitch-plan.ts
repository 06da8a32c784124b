import { branchTargets, NO_NODE, type Cfg, type Node } from '../../analysis/cfg';
import { isInside, type Construct } from '../../analysis/constructs';
import type { Block, Id, Inst } from '../../ir/handles';
import type { Rule } from '../../ir/journal';
import type { Module } from '../../ir/module';
import { entriesOf } from '../../ir/phis';
import { asBoolean, type Constant, type ConstantFolder } from '../../semantics/constants/folder';
import { Effect, effectOf } from '../../semantics/effects';
import { isConvergent, isPoll, mayPassThroughPhi, mayRunOnSpeculation } from '../../semantics/obligations';
import { isOpaque } from '../../semantics/stated';
import { Op } from '../../spirv/generated/enums';
import { isBranch, isMerge } from '../../spirv/opcodes';
import type { Refusal } from '../utils/pass';
import { movableSliceOf, undefinedSourceOf, varyingSourceOf } from './invariant-conditions';

const NOT_UNIFORM: Rule = {
  name: 'condition-not-uniform',
  reason: '{0} stays in its loop: invocations may disagree on it, and {1} needs them to run together.',
};
const MAY_BE_UNDEFINED: Rule = {
  name: 'condition-may-be-undefined',
  reason: '{0} stays in its loop: the loop may end without it, and then {1} may be undefined, or fault.',
};
const NO_PHI: Rule = {
  name: 'value-cannot-join',
  reason: '{0} stays in its loop: later code uses {1}, and no phi may choose between its copies.',
};
const NOT_COPYABLE: Rule = {
  name: 'loop-not-copyable',
  reason: '{0} stays in its loop, of which {1} allows no second copy.',
};

/** The test that decides whether the first trip gets as far as the branch. */
export interface Guard {
  readonly branch: Inst;
  readonly stay: Block;
  /** What computes its condition, from the values that the header's phis start with. */
  readonly slice: readonly Inst[];
  readonly firstValues: ReadonlyMap<Id, Id>;
}

export interface Unswitching {
  readonly header: Block;
  /** In file order. */
  readonly blocks: readonly Block[];
  readonly branch: Inst;
  /** The instructions of the loop that compute its condition. */
  readonly slice: readonly Inst[];
  /** If there is one, the condition is computed only where it lets the loop be entered. */
  readonly guard: Guard | undefined;
  /** The blocks in which the condition is known once a copy has been chosen. */
  readonly isSettledIn: (block: Block) => boolean;
}

/** Whether it may act otherwise, or wait for ever, if the invocations run different copies of it. */
function needsCompany(ir: Module, inst: Inst): boolean {
  return isConvergent(ir, inst) || isPoll(ir, inst);
}

/** Finds out which branches of one loop can be decided in front of it. */
export class LoopSurvey {
  private readonly ir: Module;
  private body: { nodes: Node[]; obstacle: Refusal | undefined; convergent: Inst | undefined } | undefined;
  private firstTrip: Map<Inst, Guard | undefined> | undefined;

  constructor(
    private readonly folder: ConstantFolder,
    private readonly cfg: Cfg,
    private readonly loop: Construct,
  ) {
    this.ir = folder.ir;
  }

  /** What computes the condition of a terminator in the loop, if that is the same on every trip, yet not known now. */
  invariantSliceOf(branch: Inst): Inst[] | undefined {
    const { ir } = this;
    if (new Set(branchTargets(ir, branch)).size < 2) return undefined;
    const slice = movableSliceOf(ir, ir.arg(branch, 0), (def) => !this.holds(def));
    return slice && !this.evaluate(ir.arg(branch, 0), slice) ? slice : undefined;
  }

  plan(branch: Inst, slice: readonly Inst[]): Unswitching | Refusal {
    const { ir, cfg } = this;
    const { nodes, obstacle, convergent } = (this.body ??= this.surveyBody());
    if (obstacle) return obstacle;
    const condition = ir.arg(branch, 0);
    if (convergent && varyingSourceOf(ir, condition)) return { rule: NOT_UNIFORM, cause: convergent };
    const firstTrip = (this.firstTrip ??= this.followFirstTrip());
    const risk = slice.find((inst) => !mayRunOnSpeculation(ir, inst)) ?? undefinedSourceOf(ir, condition);
    if (risk && !firstTrip.has(branch)) return { rule: MAY_BE_UNDEFINED, cause: risk };
    const guard = risk ? firstTrip.get(branch) : undefined;
    const from = guard ? cfg.node(guard.stay) : this.loop.header;
    return {
      header: cfg.blocks[this.loop.header],
      blocks: nodes.map((node) => cfg.blocks[node]),
      branch,
      slice,
      guard,
      isSettledIn: (block) => cfg.dominators.dominates(from, cfg.node(block)),
    };
  }

  private holds(inst: Inst): boolean {
    const node = this.cfg.node(this.ir.blockOf(inst));
    return node !== NO_NODE && isInside(this.cfg, this.loop, node);
  }

  private codeOf(node: Node): Inst[] {
    return this.ir.body(this.cfg.blocks[node]);
  }

  private surveyBody(): NonNullable<LoopSurvey['body']> {
    const { ir, cfg, loop } = this;
    const members = new Set([loop.header]);
    for (const node of members) {
      for (const next of cfg.structuralSuccessors(node)) if (isInside(cfg, loop, next)) members.add(next);
    }
    const nodes = [...members].sort((a, b) => a - b);
    const code = nodes.flatMap((node) => this.codeOf(node));
    // Only a kernel may jump into a loop, or out of it to another place than its merge block.
    const isEnteredFromOutside = (node: Node): boolean =>
      cfg.predecessors[node].some(
        (from) => !members.has(from) && cfg.isReachable(from) && !cfg.dominators.dominates(node, from),
      );
    const irregular =
      nodes.find((node) => cfg.successors[node].some((next) => next !== loop.merge && !members.has(next))) ??
      [...nodes, loop.merge].find((node) => node !== loop.header && isEnteredFromOutside(node));
    const unique =
      irregular === undefined ? code.find((inst) => isOpaque(ir, ir.id(inst))) : ir.def(cfg.blocks[irregular]);
    const isUsedLater = (inst: Inst): boolean => ir.hasUsers(ir.id(inst), (user) => !this.holds(user));
    const stranded = code.find((inst) => ir.type(inst) && isUsedLater(inst) && !mayPassThroughPhi(ir, inst));
    return {
      nodes,
      obstacle: unique ? { rule: NOT_COPYABLE, cause: unique } : stranded && { rule: NO_PHI, cause: stranded },
      convergent: code.find((inst) => needsCompany(ir, inst)),
    };
  }

  /** The branches that the first trip is sure to reach, or sure to reach if it passes one guard. */
  private followFirstTrip(): Map<Inst, Guard | undefined> {
    const { ir, cfg, loop } = this;
    const reached = new Map<Inst, Guard | undefined>();
    let guard: Guard | undefined;
    // Those who fail the guard may be in another copy than the rest when they run what comes before it.
    let isTogether = false;
    const holdsConvergent = (node: Node): boolean => this.codeOf(node).some((inst) => needsCompany(ir, inst));
    for (let node = loop.header; node !== NO_NODE && isInside(cfg, loop, node);) {
      const branch = ir.terminator(cfg.blocks[node]);
      const isInnerLoop = node !== loop.header && cfg.continueTarget[node] !== NO_NODE;
      if (reached.has(branch) || isInnerLoop || !this.runsThrough(node)) break;
      reached.set(branch, guard);
      isTogether ||= holdsConvergent(node);
      const onward = cfg.successors[node].filter((next) => !this.leaves(next));
      if (cfg.successors[node].length === 1) {
        node = cfg.successors[node][0];
      } else if (onward.length === 1 && ir.op(branch) === Op.BranchConditional) {
        const test = this.guardOf(branch, cfg.blocks[onward[0]]);
        const known = test && this.evaluate(ir.arg(branch, 0), test.slice, test.firstValues);
        if (!test || (known ? ir.arg(branch, asBoolean(known) ? 1 : 2) !== test.stay : guard || isTogether)) break;
        if (!known) guard = test;
        node = onward[0];
      } else {
        const arms = node === loop.header ? undefined : this.armsOf(node);
        if (!arms) break;
        isTogether ||= arms.some(holdsConvergent);
        node = cfg.merge[node];
      }
    }
    return reached;
  }

  /** Whether entering a block is sure to lead to one of its successors. */
  private runsThrough(node: Node): boolean {
    const { ir } = this;
    const goesOn = (inst: Inst, op = ir.op(inst)): boolean =>
      effectOf(ir, inst) !== Effect.Observable ||
      op === Op.Store ||
      op === Op.ImageWrite ||
      isBranch(op) ||
      isMerge(op);
    return this.codeOf(node).every((inst) => goesOn(inst));
  }

  /** Whether a block is the loop's merge block, or does nothing but lead there. */
  private leaves(node: Node): boolean {
    const { cfg, loop } = this;
    return node === loop.merge || (cfg.successors[node].length === 1 && cfg.successors[node][0] === loop.merge);
  }

  /** The blocks inside a selection, if every path through it comes to its merge block. */
  private armsOf(header: Node): Node[] | undefined {
    const { cfg } = this;
    const merge = cfg.merge[header];
    if (merge === NO_NODE) return undefined;
    const nodes = new Set([header]);
    for (const node of nodes) {
      const isStray = node === this.loop.continueTarget || !cfg.structuralDominators.dominates(header, node);
      if (isStray || cfg.continueTarget[node] !== NO_NODE || !this.runsThrough(node)) return undefined;
      for (const next of cfg.successors[node]) if (next !== merge) nodes.add(next);
    }
    return [...nodes];
  }

  private guardOf(branch: Inst, stay: Block): Guard | undefined {
    const { ir, cfg, loop } = this;
    const firstValues = new Map<Id, Id>();
    const isGiven = (def: Inst): boolean => {
      if (ir.op(def) !== Op.Phi || ir.blockOf(def) !== cfg.blocks[loop.header]) return !this.holds(def);
      const entries = entriesOf(ir, def).filter(({ from }) => !this.holds(ir.def(from)));
      if (entries.length === 1) firstValues.set(ir.id(def), entries[0].value);
      return entries.length === 1;
    };
    const slice = movableSliceOf(ir, ir.arg(branch, 0), isGiven);
    return slice && { branch, stay, slice, firstValues };
  }

  private evaluate(id: Id, slice: readonly Inst[], given?: ReadonlyMap<Id, Id>): Constant | undefined {
    const values = new Map<Id, Constant | undefined>();
    const lookup = (value: Id): Constant | undefined =>
      values.get(value) ?? this.folder.constantOf(given?.get(value) ?? value);
    for (const inst of slice) values.set(this.ir.id(inst), this.folder.evaluate(inst, lookup));
    return lookup(id);
  }
}
